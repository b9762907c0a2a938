package io.ghist.index;

import io.ghist.support.Internal;

/** Finds the feature that a global bin belongs to, mostly with one look into a small table. */
@Internal
public final class CodeOwners {
  private static final int MIN_RUNS = 1 << 12;
  private static final int RUNS_PER_FEATURE = 4;

  private final int[] offsets;
  private final int shift;

  /** For each run of 2^shift codes the feature of its first, where a search can start. */
  private final int[] firstFeatures;

  /** Takes each feature's first code, then the total. */
  CodeOwners(int[] offsets) {
    this.offsets = offsets;
    int features = offsets.length - 1;
    long runs = Math.max(MIN_RUNS, (long) RUNS_PER_FEATURE * features);
    shift = Long.SIZE - Long.numberOfLeadingZeros(offsets[features] / runs / 2);
    firstFeatures = new int[((offsets[features] - 1) >> shift) + 1];
    for (int run = 1; run < firstFeatures.length; run++) {
      firstFeatures[run] = search(run << shift, firstFeatures[run - 1]);
    }
  }

  /** Takes a code that is at least 0 and below the total. */
  public int featureOf(int code) {
    int feature = firstFeatures[code >> shift];
    // One step is too likely for a branch.
    return search(code, feature + ((offsets[feature + 1] - code - 1) >>> 31));
  }

  private int search(int code, int from) {
    int feature = from;
    while (offsets[feature + 1] <= code) {
      feature++;
    }
    return feature;
  }
}
