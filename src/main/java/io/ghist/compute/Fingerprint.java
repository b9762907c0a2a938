package io.ghist.compute;

import java.lang.foreign.MemorySegment;

/**
 * Sums that tell whether a sequence has changed. Each item counts times an odd, random-looking
 * factor of its position, so the sums of any pieces add up to that of the whole, and one changed
 * item always shows. Several changes can cancel, which is rare by chance and easy by design.
 */
public final class Fingerprint {
  /** A position's factor is that of its run of so many, times that of its place in the run. */
  private static final int RUN = 2048;

  private static final long[] LONG_FACTORS = new long[RUN];
  private static final int[] FACTORS = new int[RUN];

  static {
    for (int i = 0; i < RUN; i++) {
      LONG_FACTORS[i] = oddHash(~i);
      FACTORS[i] = (int) LONG_FACTORS[i];
    }
  }

  /** Sums the items from {@code from} on, which lie in one run from {@code place} on. */
  private interface Piece {
    long sum(int from, int count, int place);
  }

  private Fingerprint() {}

  /** Returns the sum of the first {@code size} items, which start at a position. */
  public static long of(int[] items, int size, long position) {
    // Only the low half is the same for every way to divide the sequence.
    return inRuns(size, position, (from, count, place) -> sum(items, from, count, place)) << 32;
  }

  /** As {@link #of(int[], int, long)}. */
  public static long of(long[] items, int size, long position) {
    return inRuns(size, position, (from, count, place) -> sum(items, from, count, place));
  }

  /** Returns the sum of some bytes, whose offset in their sequence is a multiple of 4. */
  public static long of(MemorySegment bytes, long offset) {
    int[] words = new int[(int) Math.min(RUN, Math.ceilDiv(bytes.byteSize(), Integer.BYTES))];
    MemorySegment block = MemorySegment.ofArray(words);
    long total = 0;
    for (long at = 0; at < bytes.byteSize(); at += block.byteSize()) {
      long length = Math.min(block.byteSize(), bytes.byteSize() - at);
      int size = (int) Math.ceilDiv(length, Integer.BYTES);
      words[size - 1] = 0;
      MemorySegment.copy(bytes, at, block, 0, length);
      total += of(words, size, (offset + at) / Integer.BYTES);
    }
    return total;
  }

  /** Returns the sum of some flags, each 0 or -1, to be added to that of their items. */
  public static long ofFlags(int[] flags, int size, long position) {
    long sum = inRuns(size, position, (from, count, place) -> sumFlags(flags, from, count, place));
    // The factor keeps a new flag from making up for an item that went down by one.
    return (sum * FACTORS[0]) << 32;
  }

  /**
   * The JIT vectorises the pieces within this loop, but not within one that steps by their size.
   */
  private static long inRuns(int size, long position, Piece piece) {
    long total = 0;
    for (int start = -((int) position & (RUN - 1)); start < size; start += RUN) {
      int from = Math.max(0, start);
      int count = Math.min(size, start + RUN) - from;
      total += oddHash(position + start) * piece.sum(from, count, from - start);
    }
    return total;
  }

  /** Round floats differ in their high bits only, which a product alone would shift out. */
  private static int sum(int[] items, int from, int count, int place) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += (items[from + i] ^ (items[from + i] >>> 16)) * FACTORS[place + i];
    }
    return sum;
  }

  private static long sum(long[] items, int from, int count, int place) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += (items[from + i] ^ (items[from + i] >>> 32)) * LONG_FACTORS[place + i];
    }
    return sum;
  }

  private static int sumFlags(int[] flags, int from, int count, int place) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += flags[from + i] & FACTORS[place + i];
    }
    return sum;
  }

  private static long oddHash(long number) {
    long golden = 0x9E37_79B9_7F4A_7C15L;
    long hash = (number + 1) * golden;
    hash = (hash ^ (hash >>> 32)) * golden;
    return (hash ^ (hash >>> 32)) | 1;
  }
}
