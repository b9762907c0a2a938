package io.ghist.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.jspecify.annotations.Nullable;

/** What follows a command's name. Whatever does not fit throws {@link UsageException}. */
final class Arguments {
  static final Option HELP = new Option("h", "help", false, "Show this help.");

  private final CommandLine line;

  Arguments(Command.Syntax syntax, List<String> words) {
    Options options = new Options().addOption(HELP);
    syntax.options().forEach(options::addOption);
    // An abbreviation would break with the next option added, and a column's name may have quotes.
    DefaultParser parser =
        DefaultParser.builder()
            .setAllowPartialMatching(false)
            .setStripLeadingAndTrailingQuotes(false)
            .get();
    try {
      line = parser.parse(options, words.toArray(String[]::new));
    } catch (UnrecognizedOptionException e) {
      throw new UsageException("there is no option " + e.getOption(), e);
    } catch (MissingArgumentException e) {
      throw new UsageException(name(e.getOption()) + " needs a value", e);
    } catch (ParseException e) {
      throw new UsageException(String.valueOf(e.getMessage()), e);
    }
  }

  boolean has(Option option) {
    return line.hasOption(option);
  }

  /** Returns the values of an option that may be repeated. */
  List<String> all(Option option) {
    return has(option) ? List.of(line.getOptionValues(option)) : List.of();
  }

  @Nullable String text(Option option) {
    List<String> values = all(option);
    if (values.size() > 1) {
      throw new UsageException(name(option) + " is given more than once");
    }
    return values.isEmpty() ? null : values.getFirst();
  }

  @Nullable Path path(Option option) {
    String text = text(option);
    return text == null ? null : toPath(text);
  }

  /** Passes on an option's value if it has one, and blames the option if that is refused. */
  void ifText(Option option, Consumer<String> setter) {
    String text = text(option);
    try {
      if (text != null) {
        setter.accept(text);
      }
    } catch (NumberFormatException e) {
      throw new UsageException(name(option) + " needs a whole number, not '" + text + "'", e);
    } catch (IllegalArgumentException e) {
      throw new UsageException(name(option) + ": " + e.getMessage(), e);
    }
  }

  /** As {@link #ifText}, for a whole number. */
  void ifInteger(Option option, IntConsumer setter) {
    ifText(option, text -> setter.accept(Integer.parseInt(text)));
  }

  /** As {@link #ifText}, for any number. */
  void ifNumber(Option option, DoubleConsumer setter) {
    ifText(option, text -> setter.accept(number(option, text)));
  }

  /** Refuses any of some options that is given, with a reason that follows its name. */
  void refuse(List<Option> options, String reason) {
    for (Option option : options) {
      if (has(option)) {
        throw new UsageException(name(option) + " " + reason);
      }
    }
  }

  /** Returns the files that stand alone, of which there must be at least one. */
  List<Path> files(String label) {
    if (line.getArgList().isEmpty()) {
      throw new UsageException(label + " is missing");
    }
    return line.getArgList().stream().map(Arguments::toPath).toList();
  }

  /** Returns the only file that stands alone. */
  Path index() {
    allowOperands(1);
    return files("INDEX").getFirst();
  }

  void allowOperands(int count) {
    if (line.getArgList().size() > count) {
      throw new UsageException("'" + line.getArgList().get(count) + "' is one argument too many");
    }
  }

  private static double number(Option option, String text) {
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException e) {
      throw new UsageException(name(option) + " needs a number such as 0.5, not '" + text + "'", e);
    }
  }

  private static Path toPath(String text) {
    if (text.isEmpty()) {
      throw new UsageException("a file's name is empty");
    }
    return Path.of(text);
  }

  private static String name(Option option) {
    return "--" + option.getLongOpt();
  }
}
