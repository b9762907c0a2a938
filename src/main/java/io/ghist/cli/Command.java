package io.ghist.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import org.apache.commons.cli.Option;

/**
 * One subcommand. Its options are Commons CLI's, which takes a few milliseconds to start; parsers
 * that read annotations take longer than a small build.
 */
interface Command {
  /**
   * What a command takes, and its help.
   *
   * @param operands how the usage line shows what is not optional, such as "INDEX -o FILE"
   * @param notes lines that follow the options in the help
   */
  record Syntax(
      String name, String operands, String summary, List<Option> options, List<String> notes) {}

  Syntax syntax();

  void run(Arguments arguments, PrintStream out, PrintStream err) throws IOException;

  /** Returns the option {@code --name VALUE}. */
  static Option option(String name, String value, String description) {
    return Option.builder().longOpt(name).hasArg().argName(value).desc(description).get();
  }

  /** Returns the option {@code -o VALUE}. */
  static Option output(String value, String description) {
    return Option.builder("o").longOpt("output").hasArg().argName(value).desc(description).get();
  }
}
