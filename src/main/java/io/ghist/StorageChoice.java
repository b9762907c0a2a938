package io.ghist;

import io.ghist.compute.Input;
import io.ghist.compute.SparseFeatures;
import io.ghist.index.HistogramCuts;
import io.ghist.index.HitCounts;
import io.ghist.index.Layout;
import io.ghist.index.SparseCodes;
import io.ghist.index.Storage;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks an index's layout and width from its cuts, its hit counts and the caller's wishes. */
final class StorageChoice {
  /** A width may force the larger layout, but not one both large and many times the smaller. */
  private static final long TOLERABLE_BYTES = 1 << 24;

  private static final long TOLERABLE_GROWTH = 4;

  private final HistogramCuts cuts;
  private final Options options;
  private final long rows;
  private final int mostBins;

  /** The codes of sparse input; null for dense input, whose unstored cells are the missing ones. */
  private final @Nullable SparseCodes inputCodes;

  StorageChoice(HistogramCuts cuts, Searches searches, Input input, Options options, Job job) {
    this(
        cuts,
        input.rows(),
        input instanceof SparseFeatures ? unstoredBins(searches, input.count(), job) : null,
        options);
  }

  /** Takes the bin of each feature's absent entries if the input is sparse, and else null. */
  StorageChoice(HistogramCuts cuts, long rows, int @Nullable [] unstored, Options options) {
    this.cuts = cuts;
    this.options = options;
    this.rows = rows;
    mostBins = cuts.mostBins();
    if ((unstored != null || options.layout() == Layout.SPARSE) && !fitsSparse()) {
      throw new GHistException(
          "sparse data can have %d bins in all, not %d; use fewer bins"
              .formatted(SparseCodes.MAX_TOTAL_BINS, cuts.totalBins()));
    }
    inputCodes = unstored != null ? new SparseCodes(cuts, unstored) : null;
  }

  /** Returns the storage that back ends bin this input into. */
  Storage ofInput(boolean anyMissing) {
    return inputCodes != null ? sparse() : dense(anyMissing);
  }

  /** Returns the smaller of the storages that the options allow, or the dense one of two equal. */
  Storage best(HitCounts hits) {
    boolean anyMissing = hits.missingCells() > 0;
    List<Storage> candidates = new ArrayList<>();
    if (options.layout() != Layout.SPARSE) {
      candidates.add(dense(anyMissing));
    }
    // Without missing cells, dense input has nothing that the sparse layout could leave out.
    boolean mayWin = fitsSparse() && (anyMissing || inputCodes != null);
    if (options.layout() == null ? mayWin : options.layout() == Layout.SPARSE) {
      candidates.add(sparse());
    }
    Comparator<Storage> bySize = (a, b) -> Long.compare(a.bytes(rows, hits), b.bytes(rows, hits));
    Storage smallest = Collections.min(candidates, bySize);
    long tolerable = Math.max(TOLERABLE_BYTES, TOLERABLE_GROWTH * smallest.bytes(rows, hits));
    return candidates.stream()
        .filter(storage -> options.bits() == 0 || storage.bits() == options.bits())
        .filter(storage -> storage.bytes(rows, hits) <= tolerable)
        .min(bySize)
        .orElseThrow(() -> tooNarrow(smallest, anyMissing));
  }

  private boolean fitsSparse() {
    return cuts.totalBins() <= SparseCodes.MAX_TOTAL_BINS;
  }

  private Storage dense(boolean anyMissing) {
    return new Storage(bitsFor(mostBins + (anyMissing ? 1L : 0)), null);
  }

  private Storage sparse() {
    return new Storage(
        bitsFor(cuts.totalBins() + 1),
        inputCodes != null ? inputCodes : SparseCodes.leavingOutMissing(cuts));
  }

  private int bitsFor(long codes) {
    return Math.max(Storage.bitsFor(codes), options.bits());
  }

  private GHistException tooNarrow(Storage needed, boolean anyMissing) {
    String bins =
        needed.layout() == Layout.DENSE
            ? (mostBins + (anyMissing ? 1 : 0)) + " bins, counting missing as one"
            : "the " + cuts.totalBins() + " bins of all features, as the sparse layout needs";
    return new GHistException(
        "%d bits cannot hold %s; use %d bits, or fewer bins"
            .formatted(options.bits(), bins, needed.bits()));
  }

  private static int[] unstoredBins(Searches searches, int features, Job job) {
    int[] bins = new int[features];
    job.forEachInBatches(features, 1024, f -> bins[f] = searches.absentBin(f));
    return bins;
  }
}
