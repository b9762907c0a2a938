package io.ghist.support;

import java.util.Locale;

/** Arithmetic and wording for byte counts. */
@Internal
public final class Sizes {
  private static final String[] UNITS = {"kB", "MB", "GB", "TB", "PB", "EB"};

  private Sizes() {}

  /** Rounds {@code size} up to a multiple of {@code alignment}. */
  public static long align(long size, long alignment) {
    return Math.ceilDiv(size, alignment) * alignment;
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
