package io.ghist.compute;

import static java.util.Objects.requireNonNull;

import io.ghist.index.SparseCodes;
import io.ghist.index.Storage;
import org.jspecify.annotations.Nullable;

/**
 * How to bin an input, in the layout of its own form. An entry's bin is the number of its feature's
 * cuts that are at most its key. A missing entry has no bin, and no hit.
 *
 * @param cuts for each feature, keys of its column in non-decreasing order
 * @param labels null if no feature is categorical. Otherwise, for each categorical feature the bin
 *     to store, perhaps missing, in place of each number of cuts; for any other feature nothing.
 *     Hits are counted before that step.
 * @param wantsHits false if finding the cuts gave the hit counts, so that a back end may skip them
 */
public record Binning(
    long[][] cuts, int @Nullable [][] labels, Storage storage, boolean wantsHits) {
  private static final int[] NO_LABELS = {};

  /** Returns a feature's labels, of which a numeric one has none. */
  public int[] labels(int feature) {
    return labels == null ? NO_LABELS : labels[feature];
  }

  public int bits() {
    return storage.bits();
  }

  /** Returns the size of one row of the dense layout. */
  public long rowBytes() {
    return (long) cuts.length * storage.binBytes();
  }

  /** Returns what the entries of the sparse layout mean. */
  public SparseCodes codes() {
    return requireNonNull(storage.codes());
  }

  /** Returns a zero for every bin of every feature, or no features if the hits are not wanted. */
  public long[][] newHitCounts() {
    long[][] hits = new long[wantsHits ? cuts.length : 0][];
    for (int feature = 0; feature < hits.length; feature++) {
      hits[feature] = new long[cuts[feature].length + 1];
    }
    return hits;
  }
}
