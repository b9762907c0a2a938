package io.ghist.compute;

import org.jspecify.annotations.Nullable;

/**
 * How to bin an input. An entry's bin is the number of its feature's cuts that are at most its key.
 * A missing entry gets all bits set, and no hit.
 *
 * @param cuts for each feature, keys of its column in non-decreasing order
 * @param bits the width of a bin: 8, 16 or 32
 * @param knownHits the hit counts, if finding the cuts gave them; a back end may then return them
 */
public record Binning(long[][] cuts, int bits, long @Nullable [][] knownHits) {
  /** Returns the size of one binned row. */
  public long rowBytes() {
    return (long) cuts.length * (bits / 8);
  }

  /** Returns a zero for every bin of every feature. */
  public long[][] newHitCounts() {
    long[][] hits = new long[cuts.length][];
    for (int feature = 0; feature < hits.length; feature++) {
      hits[feature] = new long[cuts[feature].length + 1];
    }
    return hits;
  }
}
