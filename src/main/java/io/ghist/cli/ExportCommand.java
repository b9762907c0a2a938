package io.ghist.cli;

import io.ghist.format.ArrowExport;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "export",
    description =
        "Writes one column of bins per feature, null where missing, then the label and weight.")
final class ExportCommand extends IndexCommand {
  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE.arrow",
      description = "The Arrow IPC file to write.")
  @SuppressWarnings("NullAway.Init")
  Path output;

  @Override
  void run(GHistIndexMatrix index) {
    Outputs.check(output, List.of(path));
    if (!output.toString().matches("(?is).*\\.(arrow|feather|ipc)")) {
      throw new GHistException(
          "export writes Arrow, so " + output + " must end in .arrow, .feather or .ipc");
    }
    ArrowExport.write(index, output);
  }
}
