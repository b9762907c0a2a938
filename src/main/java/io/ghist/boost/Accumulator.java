package io.ghist.boost;

/** One thread's way to add rows to the sums of a {@link GradientHistogram}. */
sealed interface Accumulator permits ByteAccumulator, CodeAccumulator {
  /** Adds some rows to sums that no other thread uses. */
  void add(long[] packed, int[] rows, Range range, long[] sums);
}
