package io.ghist.quantile;

import java.util.Arrays;

/** Turns sorted keys into distinct values. */
final class Ties {
  private Ties() {}

  /**
   * Keeps each key from {@code from} up to {@code to} once, with the weight of all its rows, and
   * returns the new end. Unless the keys are {@code weighted}, each counts once.
   */
  static int merge(long[] keys, long[] weights, boolean weighted, int from, int to) {
    int distinct = from;
    while (distinct + 1 < to && keys[distinct] != keys[distinct + 1]) {
      distinct++;
    }
    int last = Math.min(distinct, to - 1);
    if (!weighted) {
      Arrays.fill(weights, from, last + 1, 1);
    }
    for (int i = last + 1; i < to; i++) {
      long weight = weighted ? weights[i] : 1;
      if (keys[i] == keys[last]) {
        weights[last] += weight;
      } else {
        keys[++last] = keys[i];
        weights[last] = weight;
      }
    }
    return last + 1;
  }
}
