package io.ghist.quantile;

import io.ghist.compute.SortedColumn;
import io.ghist.data.ColumnType;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * One feature's bins as keys.
 *
 * @param first the key of its least value, if it has any
 * @param cuts the keys that start its other bins
 * @param binWeights the weight in each of its bins
 */
public record Found(long first, long[] cuts, long[] binWeights) {

  /** Applies a rule to a whole column, which it overwrites. */
  static Found of(SortedColumn column, AbsentZeros zeros, Rule rule) {
    long[] keys = column.keys();
    long[] weights = column.weights();
    int size = Ties.merge(keys, weights, zeros.weighted(), 0, column.size());
    if (zeros.weight() > 0) {
      size = zeros.addTo(keys, weights, size);
    }
    if (size > 0 && size <= rule.maxBins()) {
      // The rule would give each value a bin too, at a cost that tells among a million tiny
      // columns.
      return new Found(keys[0], Arrays.copyOfRange(keys, 1, size), Arrays.copyOf(weights, size));
    }
    Node root = new Node(ColumnType.INT64.keys(), column.size());
    root.divide(new Division.Values(keys), weights, 0, size);
    return rule.bins(new Distribution(root)).found();
  }

  /** Returns the key that starts each bin that is not empty. */
  public long[] starts() {
    return binWeights[0] == 0
        ? cuts
        : LongStream.concat(LongStream.of(first), Arrays.stream(cuts)).toArray();
  }
}
