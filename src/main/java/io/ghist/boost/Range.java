package io.ghist.boost;

/** The places {@code from} up to {@code to} of an array of rows. */
record Range(int from, int to) {
  int size() {
    return to - from;
  }

  /** Returns one of so many even pieces. */
  Range piece(int number, int pieces) {
    return new Range(
        from + (int) ((long) size() * number / pieces),
        from + (int) ((long) size() * (number + 1) / pieces));
  }
}
