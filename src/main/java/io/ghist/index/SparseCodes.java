package io.ghist.index;

import io.ghist.support.Internal;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Translates between local bins and the entries of {@link Layout#SPARSE}. */
@Internal
public final class SparseCodes {
  /** The code of a cell that gets no entry. */
  public static final int NONE = -1;

  /** The most bins of all features together. */
  public static final long MAX_TOTAL_BINS = Integer.MAX_VALUE;

  private final int[] offsets;
  private final int[] unstored;

  /** Made on first use. Its fields are final, so threads may race for it. */
  private @Nullable CodeOwners owners;

  /** Takes ownership of each feature's unstored bin, which may be missing. */
  public SparseCodes(HistogramCuts cuts, int[] unstored) {
    long[] starts = cuts.cutPtrs();
    offsets = new int[starts.length];
    for (int f = 0; f < starts.length; f++) {
      offsets[f] = Math.toIntExact(starts[f]);
    }
    this.unstored = unstored;
    for (int f = 0; f < unstored.length; f++) {
      if (unstored[f] != GHistIndexMatrix.MISSING) {
        Objects.checkIndex(unstored[f], offsets[f + 1] - offsets[f]);
      }
    }
  }

  /** Returns the codes under which a cell with no entry is missing. */
  public static SparseCodes leavingOutMissing(HistogramCuts cuts) {
    int[] unstored = new int[cuts.features().size()];
    Arrays.fill(unstored, GHistIndexMatrix.MISSING);
    return new SparseCodes(cuts, unstored);
  }

  /** Returns the global bin of a feature's first bin; past the last feature, the total. */
  public int offset(int feature) {
    return offsets[feature];
  }

  public int totalBins() {
    return offsets[unstored.length];
  }

  public CodeOwners owners() {
    CodeOwners known = owners;
    if (known == null) {
      known = new CodeOwners(offsets);
      owners = known;
    }
    return known;
  }

  public int unstored(int feature) {
    return unstored[feature];
  }

  /**
   * Replaces some local bins of a feature by their codes, and returns whether any is {@link #NONE}.
   * A number past the last bin stands for missing.
   */
  public boolean encode(int feature, int[] bins, int count, int lastBin) {
    int offset = offsets[feature];
    int omitted = unstored[feature];
    int any = 0;
    for (int i = 0; i < count; i++) {
      int missing = (lastBin - bins[i]) >> 31;
      int difference = (bins[i] | missing) ^ omitted;
      int dropped = ~(difference | -difference) >> 31;
      bins[i] = (offset + ((bins[i] & ~missing) | (omitted & missing))) | dropped;
      any |= dropped;
    }
    return any != 0;
  }

  /** Returns the local bin that an entry of a feature stands for. */
  public int bin(int feature, int code) {
    int bin = code - offsets[feature];
    return bin == unstored[feature] ? GHistIndexMatrix.MISSING : bin;
  }

  /** Writes the bins of a row that has no entries to the start of {@code target}. */
  public void readEmptyRow(int[] target) {
    System.arraycopy(unstored, 0, target, 0, unstored.length);
  }

  /** Returns the number of entries in an index of these counts. */
  public long entries(long rows, HitCounts hits) {
    long entries = 0;
    for (int f = 0; f < unstored.length; f++) {
      entries += rows - (unstored[f] < 0 ? hits.missing()[f] : hits.bins()[f][unstored[f]]);
    }
    return entries;
  }
}
