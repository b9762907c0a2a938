package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a text table writes its values: what means missing, and what the user has settled. */
final class Spelling {
  static final List<String> CSV_MISSING =
      List.of(
          "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "null", "NULL", "Null", "?",
          "\\N");

  private final List<String> usualMissing;
  private final ReadOptions options;
  private final byte[][] missing;

  /** By first byte, a bit for each length of a missing text, so that few cells are compared. */
  private final long[] lengths = new long[256];

  private final @Nullable String decimal;
  private final TimeText.@Nullable Order order;

  Spelling(List<String> usualMissing, ReadOptions options) {
    this.usualMissing = usualMissing;
    this.options = options;
    List<String> texts = new ArrayList<>(usualMissing);
    texts.addAll(options.missing());
    missing = new byte[texts.size()][];
    for (int i = 0; i < missing.length; i++) {
      missing[i] = texts.get(i).getBytes(UTF_8);
      if (missing[i].length > 0) {
        lengths[missing[i][0] & 0xFF] |= 1L << missing[i].length;
      }
    }
    decimal = TextSetting.DECIMAL.in(options);
    String named = TextSetting.DATE_ORDER.in(options);
    order = named == null ? null : TimeText.Order.valueOf(named.toUpperCase(Locale.ROOT));
  }

  /** Returns the spelling of one column, where a category of the saved cuts is not missing. */
  Spelling in(String column) {
    List<String> categories =
        options.categories() == null ? null : options.categories().get(column);
    return categories == null
        ? this
        : new Spelling(
            usualMissing.stream().filter(text -> !categories.contains(text)).toList(), options);
  }

  Advice advice() {
    return options.advice();
  }

  boolean isMissing(byte[] text, int from, int to) {
    return from == to
        || ((lengths[text[from] & 0xFF] >>> (to - from) & 1) != 0 && isListed(text, from, to));
  }

  /** Returns 1 for true and 0 for false, in any case, and otherwise -1. */
  static int booleanOf(byte[] text, int from, int to) {
    String word = to - from == 4 ? "true" : to - from == 5 ? "false" : "";
    for (int i = 0; i < word.length(); i++) {
      if ((text[from + i] | ' ') != word.charAt(i)) {
        return -1;
      }
    }
    return word.isEmpty() ? -1 : 5 - word.length();
  }

  /** Returns whether the user has named the decimal mark. */
  boolean hasDecimalMark() {
    return decimal != null;
  }

  /** Returns a reader of numbers with the user's decimal mark, or else with a point. */
  NumberText numbers() {
    return new NumberText("comma".equals(decimal) ? ',' : '.', decimal != null);
  }

  TimeText times() {
    return new TimeText(order != null);
  }

  /** Returns the orders that a column of dates may have. */
  List<TimeText.Order> orders() {
    return order == null ? List.of(TimeText.Order.DMY, TimeText.Order.MDY) : List.of(order);
  }

  private boolean isListed(byte[] text, int from, int to) {
    for (byte[] each : missing) {
      if (Arrays.equals(each, 0, each.length, text, from, to)) {
        return true;
      }
    }
    return false;
  }
}
