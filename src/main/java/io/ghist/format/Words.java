package io.ghist.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at eight bytes of text at once, the first in the lowest bits, and without a branch. */
final class Words {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long SIGNS = ONES << 7;

  private Words() {}

  static long at(byte[] text, int index) {
    return (long) LONGS.get(text, index);
  }

  static void set(byte[] text, int index, long word) {
    LONGS.set(text, index, word);
  }

  /** Counts the bytes before the first that is {@code stop} or at most CR; 8 if there is none. */
  static int lengthBefore(long word, byte stop) {
    // A borrow spoils only the bytes after the first that is found.
    long other = word ^ (ONES * stop);
    long found = ((other - ONES) & ~other) | ((word - ONES * ('\r' + 1)) & ~word);
    return Long.numberOfTrailingZeros(found & SIGNS) >>> 3;
  }

  /** Counts the digits at the start. */
  static int digits(long word) {
    long values = word ^ (ONES * '0');
    return Long.numberOfTrailingZeros(((values + ONES * (0x80 - 10)) | values) & SIGNS) >>> 3;
  }

  /** Returns the number that the first {@code digits} bytes spell. */
  static long value(long word, int digits) {
    // Two shifts, since one by 64 would do nothing.
    int half = 4 * (Long.BYTES - digits);
    long ones = (word & (ONES * 0xF)) << half << half;
    // Each product adds neighbours up, the earlier one times a power of ten.
    long pairs = ((ones * ((10 << 8) + 1)) >>> 8) & 0x00FF_00FF_00FF_00FFL;
    long fours = ((pairs * ((100 << 16) + 1)) >>> 16) & 0x0000_FFFF_0000_FFFFL;
    return (fours * ((10_000L << 32) + 1)) >>> 32;
  }
}
