package io.ghist.compute.cpu;

import io.ghist.compute.Counts;
import java.util.Arrays;

/**
 * One task's share of some totals, kept in 32 bits so that more of it fits the cache. It takes
 * numbers up to {@link Counts#SPARE} past the last total, and drops them.
 */
final class Counter {
  /** Neighbouring rows count apart, so that a frequent number's increments do not wait in line. */
  private static final int LANES = 4;

  /** With more bins than this, copies of the hit counts would cost more cache than they save. */
  private static final int MAX_CROWDED_BINS = 1024;

  private static final int FLUSH_ROWS = 1 << 30;

  private final long[] totals;
  private final int length;
  private final int laneStride;
  private final int[] own;
  private int unflushed;

  /**
   * Keeps counters of its own unless the task has fewer rows than there are totals.
   *
   * @param crowded whether a few numbers are expected to take most of the rows
   */
  Counter(long[] totals, int length, long rows, boolean crowded) {
    this.totals = totals;
    this.length = length;
    int size = length + Counts.SPARE;
    laneStride = crowded && rows > 16L * size ? size : 0;
    own = new int[rows < length ? 0 : size + (LANES - 1) * laneStride];
  }

  /** Returns a counter for some rows of a feature's bins. */
  static Counter ofHits(long[] hits, long rows) {
    return new Counter(hits, hits.length, rows, hits.length <= MAX_CROWDED_BINS);
  }

  void count(int[] numbers, int size) {
    if (own.length == 0) {
      countShared(numbers, size);
    } else if (laneStride == 0) {
      count(numbers, 0, size, own);
    } else {
      countInLanes(numbers, size, own, laneStride);
    }
    unflushed += size;
    if (unflushed >= FLUSH_ROWS) {
      flush();
      Arrays.fill(own, 0);
      unflushed = 0;
    }
  }

  /** Adds what has been counted to the totals. Call it once, at the end. */
  void flush() {
    synchronized (totals) {
      for (int lane = 0; lane < own.length; lane += length + Counts.SPARE) {
        for (int i = 0; i < length; i++) {
          totals[i] += own[lane + i];
        }
      }
    }
  }

  private static void count(int[] numbers, int from, int to, int[] counts) {
    for (int i = from; i < to; i++) {
      counts[numbers[i]]++;
    }
  }

  private static void countInLanes(int[] numbers, int size, int[] counts, int stride) {
    int whole = size & -LANES;
    for (int i = 0; i < whole; i += LANES) {
      counts[numbers[i]]++;
      counts[numbers[i + 1] + stride]++;
      counts[numbers[i + 2] + 2 * stride]++;
      counts[numbers[i + 3] + 3 * stride]++;
    }
    count(numbers, whole, size, counts);
  }

  private void countShared(int[] numbers, int size) {
    synchronized (totals) {
      for (int i = 0; i < size; i++) {
        if (numbers[i] < length) {
          totals[numbers[i]]++;
        }
      }
    }
  }
}
