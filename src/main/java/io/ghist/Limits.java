package io.ghist;

import io.ghist.support.GHistException;

/** The largest table that ghist takes. */
final class Limits {
  /**
   * Passes number their blocks of rows in 32 bits, and each row needs a unit of the total weight.
   */
  static final long MAX_ROWS = 1L << 40;

  /** An index file lists its features in one Arrow message, which ends at 2 GB. */
  static final int MAX_COLUMNS = 1 << 26;

  /** So that the size of a dense index fits a {@code long}, even where the sparse one is taken. */
  static final long MAX_CELLS = 1L << 60;

  private Limits() {}

  static void check(String source, long rows, int columns) {
    check(source, rows, MAX_ROWS, "rows");
    check(source, columns, MAX_COLUMNS, "columns");
    check(source, rows, MAX_CELLS / Math.max(1, columns), "rows with its " + columns + " columns");
  }

  private static void check(String source, long count, long limit, String what) {
    if (count > limit) {
      throw new GHistException(
          "%s has %d %s, but ghist takes at most %d; use a part of it"
              .formatted(source, count, what, limit));
    }
  }
}
