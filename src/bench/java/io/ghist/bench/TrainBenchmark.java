package io.ghist.bench;

import static io.ghist.bench.QualityMetric.ACCURACY;
import static io.ghist.bench.QualityMetric.AUC;
import static io.ghist.bench.QualityMetric.RMSE;

import io.ghist.GHist;
import io.ghist.boost.Booster;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.format.OpenTable;
import io.ghist.index.GHistIndexMatrix;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The parts of {@code src/bench/run train} that compare with XGBoost, and need no Smile. */
@Command(
    name = "src/bench/run train",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    description = "Compares binning and boosting with XGBoost hist. 'train smile' times Smile.")
public final class TrainBenchmark {
  /** A public table, whose label is its first column or its last. */
  private record PublicSet(String file, boolean labelFirst, List<QualityMetric> metrics) {}

  private static final List<PublicSet> SETS =
      List.of(
          new PublicSet("higgs-7k.tsv", true, List.of(AUC)),
          new PublicSet("adult.data.gz", false, List.of(AUC, ACCURACY)),
          new PublicSet("covtype-15k.csv", false, List.of(ACCURACY)),
          new PublicSet("cal_housing.arff", false, List.of(RMSE)));

  @Option(
      names = "--rows",
      paramLabel = "N",
      scope = ScopeType.INHERIT,
      description = "The generated rows. Default: 1,000,000.")
  int rows = 1_000_000;

  @Option(
      names = "--trees",
      paramLabel = "N",
      scope = ScopeType.INHERIT,
      description = "Default: 100.")
  int trees = 100;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new TrainBenchmark()).execute(arguments));
  }

  @Command(
      description = "Scores held-out rows: five folds of each public table, or generated rows.")
  void quality(
      @Parameters(
              paramLabel = "FOLDER",
              arity = "0..1",
              description = "Holds the public tables. Without it, one split of generated rows.")
          Path folder) {
    QualityComparison.printHeading();
    if (folder == null) {
      compare(GeneratedRows.of(rows).table(), false, List.of(AUC, ACCURACY)).print("generated", 1);
      return;
    }
    for (PublicSet set : SETS) {
      GHist reader = GHist.builder().missing("?").build();
      try (OpenTable open = reader.open(List.of(folder.resolve(set.file)))) {
        compare(open.table(), set.labelFirst, set.metrics)
            .print(set.file.substring(0, set.file.indexOf('.')), QualityComparison.FOLDS);
      }
    }
  }

  @Command(description = "Times the Java API against QuantileDMatrix and train.")
  void xgboost(
      @Option(names = "--runs", paramLabel = "N", defaultValue = "3", description = "Default: 3.")
          int runs) {
    Table table = GeneratedRows.of(rows).table();
    GHist ghist = TrainingRuns.ghist().label(GeneratedRows.LABEL).build();
    Booster booster = TrainingRuns.booster(trees).build();
    Runnable work =
        () -> {
          try (GHistIndexMatrix index = ghist.index(table)) {
            var _ = booster.train(index);
          }
        };
    double[] ours = new double[1 + runs];
    double[] theirs = new double[1 + runs];
    ours[0] = TrainingRuns.time(1, work)[0];
    // A shared machine changes its speed from minute to minute, so the two take turns.
    for (int run = 1; run <= runs; run++) {
      List<String[]> lines =
          Peers.withFiles(
              table,
              folder ->
                  Peers.run(
                      "train.py",
                      List.of(
                          "speed", folder.toString(), TrainingRuns.forXgboost(), "" + trees, "2")));
      theirs[0] = run == 1 ? Double.parseDouble(lines.getFirst()[0]) : theirs[0];
      theirs[run] = Double.parseDouble(lines.getLast()[0]);
      ours[run] = TrainingRuns.time(1, work)[0];
    }
    TrainingRuns.print(rows, trees, ours, "XGBoost", theirs);
  }

  private QualityComparison compare(Table table, boolean labelFirst, List<QualityMetric> metrics) {
    List<HostColumn> columns = new ArrayList<>();
    table.columns().forEach(column -> columns.add((HostColumn) column));
    // Covertype numbers its rows.
    columns.removeIf(column -> column.name().equals("Id"));
    HostColumn label = labelFirst ? columns.removeFirst() : columns.removeLast();
    return new QualityComparison(columns, label, metrics, trees);
  }
}
