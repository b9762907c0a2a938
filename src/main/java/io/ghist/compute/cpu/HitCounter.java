package io.ghist.compute.cpu;

import io.ghist.compute.Counts;
import java.util.Arrays;

/** One task's share of a feature's hit counts. Numbers past the last bin are not counted. */
final class HitCounter {
  /** Neighbouring rows count apart, so that a frequent bin's increments do not wait in line. */
  private static final int LANES = 4;

  private static final int MAX_BINS_FOR_LANES = 1024;
  private static final int FLUSH_ROWS = 1 << 30;

  private final long[] totals;
  private final int laneStride;
  private final int[] own;
  private int unflushed;

  /** Keeps counters of its own unless the task has fewer rows than there are bins. */
  HitCounter(long[] totals, long rows) {
    this.totals = totals;
    int size = totals.length + Counts.SPARE;
    laneStride = totals.length <= MAX_BINS_FOR_LANES && rows > 64L * size ? size : 0;
    own = new int[rows < totals.length ? 0 : size + (LANES - 1) * laneStride];
  }

  void count(int[] bins, int size) {
    if (own.length == 0) {
      countShared(bins, size);
      return;
    }
    int[] own = this.own;
    int stride = laneStride;
    int i = 0;
    for (; i + LANES <= size; i += LANES) {
      own[bins[i]]++;
      own[bins[i + 1] + stride]++;
      own[bins[i + 2] + 2 * stride]++;
      own[bins[i + 3] + 3 * stride]++;
    }
    for (; i < size; i++) {
      own[bins[i]]++;
    }
    unflushed += size;
    if (unflushed >= FLUSH_ROWS) {
      flush();
    }
  }

  /** Adds what has been counted to the feature's totals. */
  void flush() {
    synchronized (totals) {
      for (int lane = 0; lane < own.length; lane += totals.length + Counts.SPARE) {
        for (int bin = 0; bin < totals.length; bin++) {
          totals[bin] += own[lane + bin];
        }
      }
    }
    Arrays.fill(own, 0);
    unflushed = 0;
  }

  private void countShared(int[] bins, int size) {
    synchronized (totals) {
      for (int i = 0; i < size; i++) {
        if (bins[i] < totals.length) {
          totals[bins[i]]++;
        }
      }
    }
  }
}
