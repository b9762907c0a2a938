package io.ghist.cli;

import io.ghist.GHist;
import io.ghist.boost.BoostedModel;
import io.ghist.boost.ModelFile;
import io.ghist.boost.Predictions;
import io.ghist.format.TextSetting;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Job;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;

final class PredictCommand implements Command {
  private static final Option OUTPUT =
      Command.output("FILE.csv", "Where to write the predictions.");
  private static final List<Option> FOR_TABLES =
      Stream.concat(Stream.of(BuildOptions.IGNORE), BuildOptions.READING.stream()).toList();

  @Override
  public Syntax syntax() {
    return new Syntax(
        "predict",
        "MODEL INPUT... -o FILE.csv",
        "Predicts each row of a table or a saved index with a model.",
        Stream.concat(Stream.of(OUTPUT, BuildOptions.THREADS), FOR_TABLES.stream()).toList(),
        List.of(
            "A table needs the model's features, by name and in any order. Other columns do not matter.",
            "A saved index needs the model's cuts, as 'ghist build --cuts MODEL' gives it.",
            "The output has a row for each input row: prediction, and probability_CLASS for each class.",
            "",
            "Examples:",
            "  ghist predict model.json test.parquet -o predictions.csv",
            "  ghist predict model.json test.ghist -o predictions.csv"));
  }

  @Override
  public void run(Arguments arguments, PrintStream out, PrintStream err) {
    long start = System.nanoTime();
    ProgressLine progress = new ProgressLine(err);
    BuildOptions options = new BuildOptions(arguments, progress);
    List<Path> files = arguments.files("MODEL");
    if (files.size() < 2) {
      throw new UsageException("INPUT is missing");
    }
    Path output = output(arguments);
    Source source = Source.of(files.subList(1, files.size()));
    if (source.isIndex()) {
      arguments.refuse(FOR_TABLES, "cannot apply to the saved index " + source.first());
    }
    GHist.Builder settings =
        options.settings(
            output, Stream.concat(Stream.of(files.getFirst()), source.files().stream()).toList());
    BoostedModel model = ModelFile.read(files.getFirst());
    // Among sparse features, the label would be reported as one that the cuts do not know.
    options.ignore(model.label());
    // Predictions are matched with their rows by position, so no row may drop out.
    options.byDefault(TextSetting.EMPTY_ROWS, "keep");
    String advice =
        "the model; give its table instead, or build it with --cuts " + files.getFirst();
    Job job = new Job(options.threads(), progress);
    try (progress;
        HeapWatch _ = options.watchHeap();
        GHistIndexMatrix index = source.binned(settings.build(), options, model.cuts(), advice)) {
      Predictions predictions = model.predict(index, job.threads());
      new PredictionFile(model.classes(), predictions).write(output, job);
      progress.close();
      Terminal.printSummary(
          output,
          List.of(
              List.of("predicted", Terminal.count(predictions.rows(), "row")),
              List.of("time", Terminal.secondsSince(start)),
              List.of("saved", output.toString())),
          out,
          err);
    }
  }

  private static Path output(Arguments arguments) {
    Path output = arguments.path(OUTPUT);
    if (output == null) {
      throw new UsageException("-o FILE.csv is missing");
    }
    if (String.valueOf(output.getFileName())
        .matches("(?i).+\\.(parquet|arrow|feather|ipc|tsv|xlsx?|gz)")) {
      throw new UsageException("predictions are plain CSV, so " + output + " should end in .csv");
    }
    return output;
  }
}
