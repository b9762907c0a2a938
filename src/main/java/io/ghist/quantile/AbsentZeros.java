package io.ghist.quantile;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ghist.compute.Counts;
import io.ghist.compute.Input;
import io.ghist.compute.Session;
import io.ghist.compute.SparseFeatures;
import io.ghist.data.Absent;
import io.ghist.data.HostColumn;
import io.ghist.data.KeyRange;
import io.ghist.data.SparseEntries;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;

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
    HostColumn rowWeights = input.weights();
    IntToLongFunction weights =
        input instanceof SparseFeatures sparse
                && rowWeights != null
                && sparse.absent() == Absent.ZERO
            ? weigh(sparse, rowWeights.chunks().getFirst().values(), job)
            : feature -> input.rows() - session.entries(feature);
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

  private static IntToLongFunction weigh(SparseFeatures input, MemorySegment weights, Job job) {
    long entries = input.entries();
    int parts = Math.clamp(entries / (1024L + input.width()), 1, job.threads());
    long[][] stored = new long[parts][input.width()];
    job.forEach(
        parts,
        part ->
            new SparseEntries(input.matrix())
                .forEach(
                    entries * part / parts,
                    entries * (part + 1) / parts,
                    (_, row, column) ->
                        stored[part][column] += weights.getAtIndex(JAVA_LONG, row)));
    long total =
        LongStream.range(0, input.rows()).map(row -> weights.getAtIndex(JAVA_LONG, row)).sum();
    return feature -> total - Arrays.stream(stored).mapToLong(part -> part[feature]).sum();
  }
}
