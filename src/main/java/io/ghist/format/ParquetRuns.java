package io.ghist.format;

import static io.ghist.format.ParquetPages.check;

import java.util.Arrays;

/** Decodes the runs of repeated or bit-packed numbers in which Parquet stores levels and codes. */
final class ParquetRuns {
  private final byte[] bytes;
  private final int end;
  private final int bits;
  private int at;

  /** Takes the runs' place in an array, and the bits of each number. */
  ParquetRuns(byte[] bytes, int from, int to, int bits) {
    check(from >= 0 && from <= to && to <= bytes.length, "runs go past their page");
    check(bits >= 0 && bits <= Integer.SIZE, "a number has more than 32 bits");
    // Numbers are read a word at a time.
    this.bytes = bytes.length - to < Long.BYTES ? Arrays.copyOf(bytes, to + Long.BYTES) : bytes;
    this.bits = bits;
    at = from;
    end = to;
  }

  /** Returns whether the first {@code count} numbers are one run of a value. */
  boolean startsWith(int value, int count) {
    int start = at;
    long header = header();
    boolean found = (header & 1) == 0 && header >>> 1 >= count && repeated() == value;
    at = start;
    return found;
  }

  /** Reads the first {@code count} numbers. */
  void read(int[] numbers, int count) {
    if (bits == 0) {
      // The codes of a dictionary of one entry say nothing, and need not be there.
      Arrays.fill(numbers, 0, count, 0);
      return;
    }
    for (int done = 0; done < count; ) {
      done = readRun(numbers, done, count);
    }
  }

  private int readRun(int[] numbers, int from, int count) {
    long header = header();
    boolean packed = (header & 1) != 0;
    long length = (header >>> 1) * (packed ? Byte.SIZE : 1);
    check(length > 0, "a run is empty");
    check(length <= Integer.MAX_VALUE, "a run is too long");
    int to = from + (int) Math.min(length, count - from);
    if (packed) {
      int first = at;
      // Some writers leave out the padding of the last run.
      skip(((long) (to - from) * bits + Byte.SIZE - 1) / Byte.SIZE);
      unpack(first, numbers, from, to);
    } else {
      Arrays.fill(numbers, from, to, repeated());
    }
    return to;
  }

  private void unpack(int first, int[] numbers, int from, int to) {
    int mask = (int) ((1L << bits) - 1);
    long bit = (long) first * Byte.SIZE;
    for (int i = from; i < to; i++, bit += bits) {
      numbers[i] = (int) (Words.at(bytes, (int) (bit >>> 3)) >>> (bit & 7)) & mask;
    }
  }

  private int repeated() {
    int first = at;
    skip((bits + Byte.SIZE - 1) / Byte.SIZE);
    return (int) (Words.at(bytes, first) & ((1L << bits) - 1));
  }

  private long header() {
    long header = 0;
    for (int shift = 0; ; shift += 7) {
      check(shift < Integer.SIZE, "a length has more than five bytes");
      byte next = bytes[at];
      skip(1);
      header |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return header;
      }
    }
  }

  private void skip(long count) {
    check(count <= end - at, "runs go past their page");
    at += (int) count;
  }
}
