package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.regex.Pattern;

/** Tells what a single cell looks like, on one thread. */
final class CellKinds {
  enum Kind {
    MISSING,
    NUMBER,
    /** A number with a decimal comma, thousands, a currency, a percent sign or brackets. */
    FORMATTED,
    /** A number and a unit, such as "12 kg", or a duration or date in a form that is not read. */
    QUANTITY,
    BOOLEAN,
    DATE,
    TIME,
    DURATION,
    WORD;

    /** Returns the kind that stands for all that would share a column with this one. */
    Kind family() {
      return this == FORMATTED ? NUMBER : this;
    }
  }

  /** No number or date that people write is longer. */
  private static final int MAX_BYTES = 64;

  private static final String MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";

  private final Spelling spelling;
  private final NumberText numbers;
  private final TimeText times;

  CellKinds(Spelling spelling) {
    this.spelling = spelling;
    numbers = spelling.numbers();
    times = spelling.times();
  }

  Kind of(String cell) {
    byte[] text = (cell + "\n").getBytes(UTF_8);
    return of(text, 0, text.length - 1);
  }

  Kind of(byte[] text, int from, int to) {
    if (spelling.isMissing(text, from, to)) {
      return Kind.MISSING;
    }
    if (numbers.readDouble(text, from, to)) {
      return Kind.NUMBER;
    }
    if (Spelling.booleanOf(text, from, to) >= 0) {
      return Kind.BOOLEAN;
    }
    boolean letter = (char) ((text[from] | ' ') - 'a') < 26;
    boolean monthFirst = to - from > 3 && text[from + 3] == '-';
    if (to - from > MAX_BYTES || (letter && !monthFirst && !hasSpace(text, from, to))) {
      return Kind.WORD;
    }
    for (TimeText.Order order : spelling.orders()) {
      if (times.read(text, from, to, order)) {
        return switch (times.kind()) {
          case TIME -> Kind.TIME;
          case DURATION -> Kind.DURATION;
          default -> Kind.DATE;
        };
      }
    }
    if (letter && !Character.isDigit(text[to - 1])) {
      return Kind.WORD;
    }
    String cell = new String(text, from, to - from, UTF_8);
    if (letter) {
      return mayBeDate(cell) && Shapes.OTHER_TIME.matcher(cell).matches()
          ? Kind.QUANTITY
          : Kind.WORD;
    }
    if (Shapes.FORMATTED.matcher(cell).matches()) {
      return Kind.FORMATTED;
    }
    return Shapes.QUANTITY.matcher(cell).matches() || Shapes.OTHER_TIME.matcher(cell).matches()
        ? Kind.QUANTITY
        : Kind.WORD;
  }

  /** Spares most words the patterns. A date that starts with a letter has a month or a weekday. */
  private static boolean mayBeDate(String word) {
    return word.contains("day, ")
        || (word.length() > 3 && MONTHS.contains(word.substring(0, 3).toLowerCase(Locale.ROOT)));
  }

  private static boolean hasSpace(byte[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] != ' ') {
      at++;
    }
    return at < to;
  }

  /** Compiled on first use, which plain numbers and words never reach. */
  private static final class Shapes {
    private static final String NUMBER =
        "\\h*+[-+\u2212(]?(?:\\p{Sc}\\h?-?)?(?:"
            + NumberText.Groups.DIGITS
            + "|\\p{Nd}++)(?:[.,\uff0e]\\p{Nd}++)?(?:[eE][-+]?\\d++)?\\h?";

    static final Pattern FORMATTED = Pattern.compile(NUMBER + "[%\\p{Sc}]?[-)]?\\h*+");
    static final Pattern QUANTITY = Pattern.compile(NUMBER + "[\\p{L}\\p{So}\\p{No}/]{1,8}");

    private static final String MONTH = "(?i:" + MONTHS + ")";
    private static final String CLOCK = "\\d++:\\d\\d:\\d\\d(?:\\.\\d++)?";

    /** Durations, a zone by name, and the Jan-24, 31JAN2024 and long dates of Excel and SAS. */
    static final Pattern OTHER_TIME =
        Pattern.compile(
            String.join(
                "|",
                "-?(?:\\d++ days?,? \\+?)?" + CLOCK,
                "\\d{4}-\\d\\d-\\d\\d " + CLOCK + " [A-Z]{3,4}",
                "\\d{0,2}" + MONTH + "[a-z]{0,6}[- ]?\\d\\d(?:\\d\\d)?",
                "[A-Z][a-z]{2,5}day, [\\w ,]+ \\d{4}"));
  }
}
