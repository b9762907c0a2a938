package io.ghist.cli;

import io.ghist.format.IndexFile;
import java.io.PrintStream;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "verify", description = "Checks an index's checksums, and counts its bins again.")
final class VerifyCommand implements Runnable {
  private final PrintStream out;

  @Parameters(paramLabel = "INDEX", description = "A file that ghist build saved.")
  @SuppressWarnings("NullAway.Init")
  Path path;

  VerifyCommand(PrintStream out) {
    this.out = out;
  }

  @Override
  public void run() {
    IndexFile.verify(path);
    out.println(Terminal.printable(path + ": ok"));
  }
}
