package io.ghist.format;

/**
 * Decodes a block of Snappy. Loading a native library for it takes longer than reading most files
 * does. Damage throws a runtime exception.
 */
final class SnappyBlock {
  /** Literals from this length on store it in the bytes after their tag. */
  private static final int LONG_LITERALS = 60;

  /** The most that the format can expand one byte to. */
  private static final int MAX_RATIO = 22;

  private final byte[] in;
  private final int end;
  private final int length;
  private int read;
  private int written;

  /** Takes the first {@code size} bytes of an array that has a word more. */
  SnappyBlock(byte[] in, int size) {
    this.in = in;
    end = size;
    long claimed = 0;
    do {
      require(read < Math.min(size, 5));
      claimed |= (in[read] & 0x7FL) << (7 * read);
    } while (in[read++] < 0);
    require(claimed <= Math.min(Integer.MAX_VALUE, (long) size * MAX_RATIO));
    length = (int) claimed;
  }

  /** Returns the length of the content. */
  int length() {
    return length;
  }

  /** Writes the content to the start of an array, and perhaps other bytes after it. */
  void decompress(byte[] out) {
    while (read < end) {
      element(out);
    }
    require(read == end && written == length);
  }

  private void element(byte[] out) {
    int tag = in[read++] & 0xFF;
    int kind = tag & 3;
    int count = (tag >>> 2) + 1;
    if (kind == 0) {
      count = count > LONG_LITERALS ? number(count - LONG_LITERALS) + 1 : count;
      require(count > 0);
      Matches.literals(in, read, out, written, count);
      read += count;
    } else {
      int distance = number(1 << (kind - 1));
      if (kind == 1) {
        count = 4 + (tag >>> 2 & 7);
        distance |= tag >>> 5 << Byte.SIZE;
      }
      require(distance > 0);
      Matches.repeat(out, written, distance, count);
    }
    written += count;
  }

  private int number(int bytes) {
    int number = (int) (Words.at(in, read) & (-1L >>> -(bytes * Byte.SIZE)));
    read += bytes;
    return number;
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException("a Snappy block is malformed");
    }
  }
}
