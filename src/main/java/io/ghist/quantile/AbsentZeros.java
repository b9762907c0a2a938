package io.ghist.quantile;

import io.ghist.compute.Counts;
import io.ghist.compute.Input;
import io.ghist.compute.RemoteSession;
import io.ghist.compute.Session;
import io.ghist.compute.SparseFeatures;
import io.ghist.data.Absent;
import io.ghist.data.KeyRange;
import io.ghist.support.Job;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;

/**
 * The cells of one sparse feature that have no entry and are 0. No back end sees them, so they are
 * added to every answer.
 *
 * @param key the key of 0
 * @param weight the weight of their rows; 0 if there are none
 * @param weighted whether the input has weights, so that {@code weight} is no count of rows
 */
record AbsentZeros(long key, long weight, boolean weighted) {
  /** Returns the zeros of each feature of the input that a session has open. */
  static IntFunction<AbsentZeros> of(Input input, Session session, Job job) {
    IntToLongFunction weights = weigh(input, session, job);
    return feature ->
        new AbsentZeros(
            input.zeroKey(feature),
            input.absentIsZero(feature) ? weights.applyAsLong(feature) : 0,
            input.weighted());
  }

  boolean lieIn(KeyRange keys) {
    return weight > 0 && keys.contains(key);
  }

  /** Returns how many of a node's rows a back end will find. */
  long entriesIn(Node node) {
    return node.rows() - (lieIn(node.keys()) && !weighted ? weight : 0);
  }

  /** Adds the zeros to a bucket of counts that track bits. */
  void addTo(Counts counts, int bucket) {
    counts.masses()[bucket] += weight;
    counts.ones()[bucket] |= key;
    counts.zeros()[bucket] |= ~key;
  }

  /** Adds the zeros to the first {@code size} distinct keys, and returns their new number. */
  int addTo(long[] keys, long[] weights, int size) {
    int found = Arrays.binarySearch(keys, 0, size, key);
    if (found >= 0) {
      weights[found] += weight;
      return size;
    }
    int at = -found - 1;
    System.arraycopy(keys, at, keys, at + 1, size - at);
    System.arraycopy(weights, at, weights, at + 1, size - at);
    keys[at] = key;
    weights[at] = weight;
    return size + 1;
  }

  private static IntToLongFunction weigh(Input input, Session session, Job job) {
    if (session instanceof RemoteSession remote) {
      return remote::absentWeight;
    }
    if (input instanceof SparseFeatures sparse
        && sparse.weighted()
        && sparse.absent() == Absent.ZERO) {
      long[] absent = Weights.ofAbsent(sparse, job);
      return feature -> absent[feature];
    }
    return feature -> input.rows() - session.entries(feature);
  }
}
