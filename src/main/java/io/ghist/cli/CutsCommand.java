package io.ghist.cli;

import io.ghist.format.CutsFile;
import io.ghist.format.IndexJson;
import io.ghist.index.GHistIndexMatrix;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "cuts", description = "Prints each feature's cuts and hit counts.")
final class CutsCommand extends IndexCommand {
  enum Format {
    JSON
  }

  private final PrintStream out;

  @Option(names = "--format", paramLabel = "json", description = "The format. Default: json.")
  Format format = Format.JSON;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Save to a file instead.")
  @Nullable Path output;

  CutsCommand(PrintStream out) {
    this.out = out;
  }

  @Override
  void run(GHistIndexMatrix index) throws IOException {
    if (output == null) {
      IndexJson.writeCuts(index.cuts(), index, out);
    } else {
      Outputs.check(output, List.of(path));
      CutsFile.write(index, output);
    }
  }
}
