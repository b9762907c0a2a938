package io.ghist.cli;

import io.ghist.GHist;
import io.ghist.boost.BoostedModel;
import io.ghist.boost.Booster;
import io.ghist.boost.ModelFile;
import io.ghist.index.GHistIndexMatrix;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;

final class TrainCommand implements Command {
  private static final Option OUTPUT = Command.output("MODEL", "Where to save the model, as JSON.");
  private static final Option VALIDATION =
      Command.option("validation", "INPUT", "Other rows, whose loss decides when to stop.");

  @Override
  public Syntax syntax() {
    return new Syntax(
        "train",
        "INPUT... --label COL -o MODEL",
        "Trains gradient-boosted trees, and saves the model.",
        Stream.of(List.of(OUTPUT, VALIDATION), BoosterOptions.ALL, BuildOptions.ALL)
            .flatMap(List::stream)
            .toList(),
        List.of(
            "An input is a table, as for 'ghist build', or a saved index, which has its own label and bins.",
            "A text or two-valued label means classification. A few whole numbers need --objective.",
            "",
            "Examples:",
            "  ghist train train.csv --label y -o model.json",
            "  ghist train train.ghist --validation test.csv --trees 1000 -o model.json"));
  }

  @Override
  public void run(Arguments arguments, PrintStream out, PrintStream err) {
    long start = System.nanoTime();
    ProgressLine progress = new ProgressLine(err);
    BuildOptions options = new BuildOptions(arguments, progress);
    Booster.Builder booster = BoosterOptions.configure(arguments);
    List<Path> files = arguments.files("INPUT");
    Path output = arguments.path(OUTPUT);
    if (output == null) {
      throw new UsageException("-o MODEL is missing");
    }
    Path heldOut = arguments.path(VALIDATION);
    if (heldOut == null) {
      arguments.refuse(List.of(BoosterOptions.PATIENCE), "needs --validation");
    }
    Source source = Source.of(files);
    Source validation = heldOut == null ? null : Source.of(List.of(heldOut));
    List<Path> inputs = new ArrayList<>(source.files());
    if (validation != null) {
      inputs.addAll(validation.files());
    }
    GHist.Builder settings = options.settings(output, inputs);
    TrainingData data = new TrainingData(arguments, options, settings, progress);
    List<Double> losses = new ArrayList<>();
    double rounds = BoosterOptions.rounds(arguments);
    booster.listener(
        (round, loss) -> {
          loss.ifPresent(losses::add);
          progress.show("training", round / rounds);
        });
    try (progress;
        HeapWatch _ = options.watchHeap();
        GHistIndexMatrix train = data.training(source, validation);
        GHistIndexMatrix test = validation == null ? null : data.validation(validation, train)) {
      BoostedModel model =
          test == null ? booster.build().train(train) : booster.build().train(train, test);
      ModelFile.write(model, output);
      progress.close();
      List<List<String>> lines = ModelSummary.of(model, train.info(), losses);
      lines.add(List.of("time", Terminal.secondsSince(start)));
      lines.add(List.of("saved", output.toString()));
      Terminal.printSummary(output, lines, out, err);
    }
  }
}
