package io.ghist.format;

/** The two copies that LZ4 and Snappy are made of. The arrays check the bounds. */
final class Matches {
  /** How far a copy may read and write past its end, where the array has that much. */
  static final int SLACK = 2 * Long.BYTES;

  private Matches() {}

  /** Copies bytes that are stored as they are. */
  static void literals(byte[] in, int from, byte[] out, int to, int length) {
    if (length <= SLACK && from <= in.length - SLACK && to <= out.length - SLACK) {
      copyTwoWords(in, from, out, to);
    } else {
      System.arraycopy(in, from, out, to, length);
    }
  }

  /** Repeats the bytes from a positive distance before {@code to}. */
  static void repeat(byte[] out, int to, int distance, int length) {
    int from = to - distance;
    if (length <= SLACK && distance >= Long.BYTES && to <= out.length - SLACK) {
      copyTwoWords(out, from, out, to);
      return;
    }
    // A match that overlaps itself repeats a pattern, of which each copy doubles what there is.
    for (int done = 0; done < length; ) {
      int count = Math.min(length - done, distance + done);
      System.arraycopy(out, from, out, to + done, count);
      done += count;
    }
  }

  private static void copyTwoWords(byte[] in, int from, byte[] out, int to) {
    Words.set(out, to, Words.at(in, from));
    Words.set(out, to + Long.BYTES, Words.at(in, from + Long.BYTES));
  }
}
