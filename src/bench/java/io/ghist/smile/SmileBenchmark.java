package io.ghist.smile;

import io.ghist.GHist;
import io.ghist.bench.GeneratedRows;
import io.ghist.bench.TrainingRuns;
import io.ghist.boost.Booster;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import smile.classification.DataFrameClassifier;
import smile.classification.GradientTreeBoost;
import smile.data.DataFrame;
import smile.data.formula.Formula;
import smile.data.vector.ValueVector;
import smile.validation.metric.Accuracy;

/** The benchmark that {@code src/bench/run train smile} starts. */
@Command(
    name = "src/bench/run train smile",
    mixinStandardHelpOptions = true,
    description = "Times GHistClassifier against Smile's GradientTreeBoost on the same frame.")
public final class SmileBenchmark implements Runnable {
  /** A row adds at most 1/4 to the hessian, so ghist's leaves have at least as many rows. */
  private static final int NODE_SIZE = 4;

  private static final int HELD_OUT = 20_000;

  @Option(names = "--rows", paramLabel = "N", description = "Default: 100,000.")
  int rows = 100_000;

  @Option(names = "--trees", paramLabel = "N", description = "Default: 100.")
  int trees = 100;

  @Option(names = "--runs", paramLabel = "N", description = "Of ghist. Default: 3.")
  int runs = 3;

  @Option(names = "--smile-runs", paramLabel = "N", description = "Default: 1.")
  int smileRuns = 1;

  /** The seconds of each run, and the last model's accuracy, which shows that it did the work. */
  private record Result(double[] seconds, double accuracy) {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new SmileBenchmark()).execute(arguments));
  }

  @Override
  public void run() {
    DataFrame all = frame(GeneratedRows.of(rows + HELD_OUT));
    DataFrame train = all.slice(0, rows);
    DataFrame test = all.slice(rows, all.size());
    Formula formula = Formula.lhs(GeneratedRows.LABEL);
    GHist ghist = TrainingRuns.ghist().build();
    Booster booster = TrainingRuns.booster(trees).build();
    // Smile's depth counts the root. Its leaves are not limited further, and it samples no rows.
    int depth = TrainingRuns.DEPTH;
    GradientTreeBoost.Options options =
        new GradientTreeBoost.Options(
            trees, depth + 1, 1 << depth, NODE_SIZE, TrainingRuns.LEARNING_RATE, 1, null, null);
    Result ours = time(runs, () -> GHistClassifier.fit(formula, train, ghist, booster), test);
    Result theirs = time(smileRuns, () -> GradientTreeBoost.fit(formula, train, options), test);
    TrainingRuns.print(rows, trees, ours.seconds, "Smile", theirs.seconds);
    System.out.printf(
        "  accuracy on %,d other rows: ghist %.2f%%, Smile %.2f%%%n",
        HELD_OUT, 100 * ours.accuracy, 100 * theirs.accuracy);
  }

  private static Result time(int runs, Supplier<DataFrameClassifier> fit, DataFrame test) {
    List<DataFrameClassifier> models = new ArrayList<>();
    double[] seconds = TrainingRuns.time(runs, () -> models.add(fit.get()));
    int[] truth = test.column(GeneratedRows.LABEL).toIntArray();
    return new Result(seconds, Accuracy.of(truth, models.getLast().predict(test)));
  }

  private static DataFrame frame(GeneratedRows rows) {
    List<ValueVector> columns = new ArrayList<>();
    for (float[] feature : rows.features()) {
      columns.add(ValueVector.of("x" + columns.size(), feature));
    }
    columns.add(ValueVector.of(GeneratedRows.LABEL, rows.labels()));
    return new DataFrame(columns.toArray(ValueVector[]::new));
  }
}
