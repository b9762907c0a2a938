package io.ghist.cli;

import io.ghist.format.IndexExport;
import io.ghist.format.IndexFile;
import io.ghist.format.Outputs;
import io.ghist.index.GHistIndexMatrix;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.Option;

final class ExportCommand implements Command {
  private static final Option OUTPUT =
      Command.output("FILE", "The file to write. Its extension chooses the format.");

  @Override
  public Syntax syntax() {
    return new Syntax(
        "export",
        "INDEX -o FILE.arrow|.parquet|.csv",
        "Writes an index as an ordinary table.",
        List.of(OUTPUT),
        List.of(
            "The table has a column of bins per feature, null where missing, then the label, weight and group."));
  }

  @Override
  public void run(Arguments arguments, PrintStream out, PrintStream err) {
    Path path = arguments.index();
    Path output = arguments.path(OUTPUT);
    if (output == null) {
      throw new UsageException("-o FILE.arrow is missing (or .parquet, or .csv)");
    }
    Outputs.check(output, List.of(path));
    try (GHistIndexMatrix index = IndexFile.read(path)) {
      IndexExport.write(index, output);
    }
  }
}
