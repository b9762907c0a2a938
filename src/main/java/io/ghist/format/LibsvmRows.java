package io.ghist.format;

/** The rows of LIBSVM text, to which the parsers append in turn. */
final class LibsvmRows {
  final Spans labels = new Spans();
  final Spans groups = new Spans();

  /** The number of entries in each row. */
  final Spans lengths = new Spans();

  final Spans indices = new Spans();
  final Spans values = new Spans();
  private boolean hasIndexZero;
  private long largest = -1;

  /** Hears of the smallest and the largest index of some entries. */
  void cover(long low, long high) {
    hasIndexZero |= low == 0;
    largest = Math.max(largest, high);
  }

  /** Returns the index of the first feature. */
  long firstIndex() {
    return hasIndexZero ? 0 : 1;
  }

  /** Returns the largest index, or -1 without entries. */
  long lastIndex() {
    return largest;
  }
}
