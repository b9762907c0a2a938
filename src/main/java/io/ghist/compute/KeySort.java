package io.ghist.compute;

import io.ghist.data.KeyRange;
import java.util.Arrays;

/**
 * Sorts keys, with their weights if there are any. Two radix passes order them by the top bits of
 * the range that they span, about twice as many bits as it takes to count them. That leaves an
 * insertion sort next to nothing to do, and a crowd that shares those bits is sorted the same way.
 */
public final class KeySort {
  private static final int INSERTION_LIMIT = 20;
  private static final int MAX_DIGIT_BITS = 11;

  private final long[] keys;
  private final long[] weights;
  private long[] spareKeys = {};
  private long[] spareWeights = {};
  private int[] lowStarts = {};
  private int[] highStarts = {};

  /** Takes the arrays to sort parts of; {@code weights} may be empty. */
  public KeySort(long[] keys, long[] weights) {
    this.keys = keys;
    this.weights = weights;
  }

  public void sort(int from, int to) {
    if (to - from <= INSERTION_LIMIT) {
      for (int i = from + 1; i < to; i++) {
        insert(from, i);
      }
      return;
    }
    KeyRange range = rangeOf(keys, from, to);
    long min = range.low();
    long max = range.high();
    if (min == max) {
      return;
    }
    int rangeBits = Long.SIZE - Long.numberOfLeadingZeros(max - min);
    int countBits = Integer.SIZE - Integer.numberOfLeadingZeros(to - from);
    int digitBits =
        Math.min(
            Math.min(countBits / 2 + 4, countBits), Math.min(MAX_DIGIT_BITS, (rangeBits + 1) / 2));
    int shift = Math.max(0, rangeBits - 2 * digitBits);
    sortByTopBits(from, to, min, shift, digitBits);
    if (shift > 0) {
      finish(from, to, min, shift);
    }
  }

  private static KeyRange rangeOf(long[] keys, int from, int to) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      min = Math.min(min, keys[i]);
      max = Math.max(max, keys[i]);
    }
    return new KeyRange(min, max);
  }

  private void sortByTopBits(int from, int to, long min, int shift, int digitBits) {
    int length = to - from;
    int digits = 1 << digitBits;
    if (spareKeys.length < length) {
      spareKeys = new long[Math.clamp(2L * spareKeys.length, length, keys.length)];
      spareWeights = new long[weights.length > 0 ? spareKeys.length : 0];
    }
    if (lowStarts.length < digits) {
      lowStarts = new int[digits];
      highStarts = new int[digits];
    }
    int[] low = lowStarts;
    int[] high = highStarts;
    Arrays.fill(low, 0, digits, 0);
    Arrays.fill(high, 0, digits, 0);
    long[] keys = this.keys;
    for (int i = from; i < to; i++) {
      int top = (int) ((keys[i] - min) >>> shift);
      low[top & (digits - 1)]++;
      high[top >>> digitBits]++;
    }
    for (int digit = 0, lowAt = 0, highAt = from; digit < digits; digit++) {
      int lowCount = low[digit];
      int highCount = high[digit];
      low[digit] = lowAt;
      high[digit] = highAt;
      lowAt += lowCount;
      highAt += highCount;
    }
    new Digit(min, shift, digits - 1, low).deal(keys, weights, from, to, spareKeys, spareWeights);
    new Digit(min, shift + digitBits, digits - 1, high)
        .deal(spareKeys, spareWeights, 0, length, keys, weights);
  }

  /**
   * Some bits of a key's distance from the least, and where the keys go for each of their values.
   */
  private record Digit(long min, int shift, int mask, int[] starts) {
    void deal(long[] keys, long[] weights, int from, int to, long[] toKeys, long[] toWeights) {
      boolean weighted = weights.length > 0;
      for (int i = from; i < to; i++) {
        long key = keys[i];
        int at = starts[(int) ((key - min) >>> shift) & mask]++;
        toKeys[at] = key;
        if (weighted) {
          toWeights[at] = weights[i];
        }
      }
    }
  }

  /** Sorts keys that are in order but for their bits below {@code shift}. */
  private void finish(int from, int to, long min, int shift) {
    long[] keys = this.keys;
    for (int i = nextDescent(keys, from + 1, to); i < to; i = nextDescent(keys, i, to)) {
      if (i - INSERTION_LIMIT < from || keys[i - INSERTION_LIMIT] <= keys[i]) {
        insert(from, i++);
        continue;
      }
      long top = (keys[i] - min) >>> shift;
      int start = i;
      while (start > from && (keys[start - 1] - min) >>> shift == top) {
        start--;
      }
      while (i < to && (keys[i] - min) >>> shift == top) {
        i++;
      }
      sort(start, i);
    }
  }

  private static int nextDescent(long[] keys, int from, int to) {
    int i = from;
    while (i < to && keys[i - 1] <= keys[i]) {
      i++;
    }
    return i;
  }

  /** Moves key {@code i} to its place among the sorted keys from {@code from} up to it. */
  private void insert(int from, int i) {
    long key = keys[i];
    int at = i;
    for (; at > from && key < keys[at - 1]; at--) {
      keys[at] = keys[at - 1];
    }
    keys[at] = key;
    if (weights.length > 0 && at < i) {
      long weight = weights[i];
      System.arraycopy(weights, at, weights, at + 1, i - at);
      weights[at] = weight;
    }
  }
}
