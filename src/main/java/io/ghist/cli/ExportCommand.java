package io.ghist.cli;

import io.ghist.format.ArrowExport;
import io.ghist.format.IndexFile;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.Option;

final class ExportCommand implements Command {
  private static final Option OUTPUT = Command.output("FILE.arrow", "The Arrow IPC file to write.");

  @Override
  public Syntax syntax() {
    return new Syntax(
        "export",
        "INDEX -o FILE.arrow",
        "Writes an index as an ordinary table.",
        List.of(OUTPUT),
        List.of(
            "The table has a column of bins per feature, null where missing, then the label and weight."));
  }

  @Override
  public void run(Arguments arguments, PrintStream out, PrintStream err) {
    Path path = arguments.index();
    Path output = arguments.path(OUTPUT);
    if (output == null) {
      throw new UsageException("-o FILE.arrow is missing");
    }
    Outputs.check(output, List.of(path));
    if (!output.toString().matches("(?is).*\\.(arrow|feather|ipc)")) {
      throw new GHistException(
          "export writes Arrow, so " + output + " must end in .arrow, .feather or .ipc");
    }
    try (GHistIndexMatrix index = IndexFile.read(path)) {
      ArrowExport.write(index, output);
    }
  }
}
