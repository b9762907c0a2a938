package io.ghist.support;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Arithmetic and wording for byte counts. */
@Internal
public final class Sizes {
  private static final String[] UNITS = {"kB", "MB", "GB", "TB", "PB", "EB"};

  private Sizes() {}

  /** Rounds {@code size} up to a multiple of {@code alignment}. */
  public static long align(long size, long alignment) {
    return Math.ceilDiv(size, alignment) * alignment;
  }

  /** Reads a size such as "512M", "1.5g" or "2 GB", whose unit is a power of 1,024. */
  public static long parse(String text) {
    Matcher size =
        Pattern.compile("(?i)\\s*(\\d+(?:\\.\\d+)?)\\s*([KMGT])(?:I?B|I)?\\s*").matcher(text);
    if (!size.matches()) {
      throw new IllegalArgumentException(
          "a size is a number and K, M, G or T, such as 512M, not '" + text + "'");
    }
    int power = 1 + "KMGT".indexOf(Character.toUpperCase(size.group(2).charAt(0)));
    return (long) Math.scalb(Double.parseDouble(size.group(1)), 10 * power);
  }

  /** Words a size in decimal units, as in "1.6 MB". */
  public static String bytes(long count) {
    if (count < 1000) {
      return count + " B";
    }
    int unit = (int) Math.log10((double) count) / 3;
    // Even the root locale takes milliseconds to load.
    return String.format((Locale) null, "%.1f %s", count / Math.pow(1000, unit), UNITS[unit - 1]);
  }
}
