package io.ghist.cli;

import io.ghist.format.IndexFile;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;

final class VerifyCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(
        "verify",
        "INDEX",
        "Checks an index's checksums, and counts its bins again.",
        List.of(),
        List.of());
  }

  @Override
  public void run(Arguments arguments, PrintStream out, PrintStream err) {
    Path path = arguments.index();
    IndexFile.verify(path);
    out.println(Terminal.printable(path + ": ok"));
  }
}
