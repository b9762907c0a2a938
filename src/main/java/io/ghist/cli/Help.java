package io.ghist.cli;

import java.io.PrintStream;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;

/** Prints what {@code --help} shows. */
final class Help {
  private Help() {}

  static void printOverview(List<Command> commands, PrintStream out) {
    out.println("Usage: ghist COMMAND [ARGUMENTS]");
    out.println("Builds the histogram index for gradient boosting, on a GPU or the CPU.");
    out.println();
    Terminal.print(
        out,
        commands.stream()
            .map(Command::syntax)
            .map(syntax -> List.of("  " + syntax.name(), syntax.summary()))
            .toList());
    out.println();
    out.println("'ghist COMMAND --help' lists a command's options; 'ghist --version' the version.");
  }

  static void print(Command.Syntax syntax, PrintStream out) {
    out.println(("Usage: ghist " + syntax.name() + " [OPTIONS] " + syntax.operands()).strip());
    out.println(syntax.summary());
    out.println();
    Terminal.print(
        out,
        Stream.concat(syntax.options().stream(), Stream.of(Arguments.HELP))
            .map(option -> List.of(heading(option), option.getDescription()))
            .toList());
    if (!syntax.notes().isEmpty()) {
      out.println();
      syntax.notes().forEach(out::println);
    }
  }

  private static String heading(Option option) {
    return (option.getOpt() == null ? "      --" : "  -" + option.getOpt() + ", --")
        + option.getLongOpt()
        + (option.hasArg() ? " " + option.getArgName() : "");
  }
}
