package io.ghist.cli;

import io.ghist.format.CutsFile;
import io.ghist.format.IndexFile;
import io.ghist.format.IndexJson;
import io.ghist.format.Outputs;
import io.ghist.index.GHistIndexMatrix;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.Option;

final class CutsCommand implements Command {
  private static final Option FORMAT = Command.option("format", "json", "Default: json.");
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
    String format = arguments.text(FORMAT);
    if (format != null && !format.equalsIgnoreCase("json")) {
      throw new UsageException("--format must be json, not '" + format + "'");
    }
    Path path = arguments.index();
    Path output = arguments.path(OUTPUT);
    try (GHistIndexMatrix index = IndexFile.read(path)) {
      if (output == null) {
        IndexJson.writeCuts(index.cuts(), index, out);
      } else {
        Outputs.check(output, List.of(path));
        CutsFile.write(index, output);
      }
    }
  }
}
