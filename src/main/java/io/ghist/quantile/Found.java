package io.ghist.quantile;

import io.ghist.compute.SortedColumn;
import io.ghist.data.ColumnType;
import java.util.Arrays;
import java.util.List;

/**
 * One feature's result.
 *
 * @param cuts the keys of its cuts
 * @param binWeights the weight in each of its bins
 */
record Found(long[] cuts, long[] binWeights) {
  /** Takes the first value of each bin, and the weight of all values. */
  static Found of(List<Cell> bins, long weight) {
    long[] cuts = new long[Math.max(0, bins.size() - 1)];
    long[] binWeights = new long[cuts.length + 1];
    long start = 0;
    for (int i = 0; i < cuts.length; i++) {
      Cell next = bins.get(i + 1);
      cuts[i] = next.key();
      binWeights[i] = next.start() - start;
      start = next.start();
    }
    binWeights[cuts.length] = weight - start;
    return new Found(cuts, binWeights);
  }

  /** Applies the rule to a whole column, which it overwrites. */
  static Found of(SortedColumn column, AbsentZeros zeros, int maxBins) {
    long[] keys = column.keys();
    long[] weights = column.weights();
    int size = Ties.merge(keys, weights, zeros.weighted(), 0, column.size());
    if (zeros.weight() > 0) {
      size = zeros.addTo(keys, weights, size);
    }
    if (size <= maxBins) {
      // The rule would find each value heavy, at a cost that tells among a million tiny columns.
      return new Found(
          Arrays.copyOfRange(keys, Math.min(1, size), size),
          size == 0 ? new long[1] : Arrays.copyOf(weights, size));
    }
    Node root = new Node(ColumnType.INT64.keys(), column.size());
    root.divide(new Division.Values(keys), weights, 0, size);
    Distribution values = new Distribution(root);
    return of(CutRule.bins(values, maxBins), values.weight());
  }
}
