package io.ghist.boost;

import java.util.Arrays;

/** The places {@code from} up to {@code to} of an array of rows. */
record Range(int from, int to) {
  int size() {
    return to - from;
  }

  /**
   * Returns the first place whose row is at least {@code row}, if the rows here ascend, or the end.
   */
  int firstAtLeast(int row, int[] rows) {
    int found = Arrays.binarySearch(rows, from, to, row);
    return found >= 0 ? found : -found - 1;
  }

  /** Returns one of so many even pieces. */
  Range piece(int number, int pieces) {
    return new Range(
        from + (int) ((long) size() * number / pieces),
        from + (int) ((long) size() * (number + 1) / pieces));
  }
}
