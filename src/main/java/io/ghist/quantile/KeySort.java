package io.ghist.quantile;

import java.util.Arrays;

/**
 * Sorts gathered keys, with their weights if there are any. It deals them into about as many
 * buckets as there are keys, over just the range that they span, which leaves little for an
 * insertion sort: the keys of one cell are close to uniform.
 */
final class KeySort {
  private static final int INSERTION_LIMIT = 20;
  private static final int MAX_BITS = 12;

  private final long[] keys;
  private final long[] weights;
  private long[] spareKeys = {};
  private long[] spareWeights = {};
  private final int[][] endsByDepth = new int[Long.SIZE][];

  /** Takes the arrays to sort parts of; {@code weights} may be empty. */
  KeySort(long[] keys, long[] weights) {
    this.keys = keys;
    this.weights = weights;
  }

  void sort(int from, int to) {
    if (to - from > INSERTION_LIMIT) {
      if (spareKeys.length < to - from) {
        spareKeys = new long[Math.max(to - from, Math.min(2 * spareKeys.length, keys.length))];
        spareWeights = new long[weights.length > 0 ? spareKeys.length : 0];
      }
      deal(from, to, 0);
    }
    insertionSort(from, to);
  }

  /** Leaves every key within {@link #INSERTION_LIMIT} places of where it belongs. */
  private void deal(int from, int to, int depth) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      min = Math.min(min, keys[i]);
      max = Math.max(max, keys[i]);
    }
    if (min == max) {
      return;
    }
    int length = to - from;
    int bits = Math.min(MAX_BITS, 33 - Integer.numberOfLeadingZeros(length));
    int shift = Math.max(0, 64 - Long.numberOfLeadingZeros(max - min) - bits);
    int buckets = (int) ((max - min) >>> shift) + 1;
    if (endsByDepth[depth] == null || endsByDepth[depth].length < buckets) {
      endsByDepth[depth] = new int[1 << bits];
    }
    int[] ends = endsByDepth[depth];
    Arrays.fill(ends, 0, buckets, 0);
    for (int i = from; i < to; i++) {
      ends[(int) ((keys[i] - min) >>> shift)]++;
    }
    int largest = 0;
    for (int bucket = 0, start = from; bucket < buckets; bucket++) {
      int size = ends[bucket];
      largest = Math.max(largest, size);
      ends[bucket] = start;
      start += size;
    }
    boolean weighted = weights.length > 0;
    System.arraycopy(keys, from, spareKeys, 0, length);
    if (weighted) {
      System.arraycopy(weights, from, spareWeights, 0, length);
    }
    for (int i = 0; i < length; i++) {
      int at = ends[(int) ((spareKeys[i] - min) >>> shift)]++;
      keys[at] = spareKeys[i];
      if (weighted) {
        weights[at] = spareWeights[i];
      }
    }
    if (shift > 0 && largest > INSERTION_LIMIT) {
      for (int bucket = 0, start = from; bucket < buckets; start = ends[bucket++]) {
        if (ends[bucket] - start > INSERTION_LIMIT) {
          deal(start, ends[bucket], depth + 1);
        }
      }
    }
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long key = keys[i];
      if (key < keys[i - 1]) {
        int at = i;
        do {
          keys[at] = keys[at - 1];
        } while (--at > from && key < keys[at - 1]);
        keys[at] = key;
        if (weights.length > 0) {
          long weight = weights[i];
          System.arraycopy(weights, at, weights, at + 1, i - at);
          weights[at] = weight;
        }
      }
    }
  }
}
