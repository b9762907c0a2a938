package io.ghist.cli;

import io.ghist.format.CutsFile;
import io.ghist.format.IndexFile;
import io.ghist.format.IndexJson;
import io.ghist.format.Outputs;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Trainer;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

final class CutsCommand implements Command {
  private static final Option FORMAT =
      Command.option(
          "format",
          "FORMAT",
          "json, or for a trainer xgboost, lightgbm or catboost. Default: json.");
  private static final Option OUTPUT = Command.output("FILE", "Save to a file instead.");

  @Override
  public Syntax syntax() {
    return new Syntax(
        "cuts",
        "INDEX",
        "Prints each feature's cuts and hit counts.",
        List.of(FORMAT, OUTPUT),
        List.of());
  }

  @Override
  public void run(Arguments arguments, PrintStream out, PrintStream err) throws IOException {
    Trainer trainer = trainer(arguments.text(FORMAT));
    Path path = arguments.index();
    Path output = arguments.path(OUTPUT);
    try (GHistIndexMatrix index = IndexFile.read(path)) {
      if (output != null) {
        Outputs.check(output, List.of(path));
      }
      if (trainer != null) {
        List<String> warnings =
            output == null
                ? CutsFile.write(index, trainer, out)
                : CutsFile.write(index, trainer, output);
        warnings.forEach(new ProgressLine(err)::warning);
      } else if (output == null) {
        IndexJson.writeCuts(index.cuts(), index, out);
      } else {
        CutsFile.write(index, output);
      }
    }
  }

  private static @Nullable Trainer trainer(@Nullable String format) {
    if (format == null || format.equalsIgnoreCase("json")) {
      return null;
    }
    return Stream.of(Trainer.values())
        .filter(trainer -> trainer.name().equalsIgnoreCase(format))
        .findFirst()
        .orElseThrow(
            () ->
                new UsageException(
                    "--format must be json, xgboost, lightgbm or catboost, not '" + format + "'"));
  }
}
