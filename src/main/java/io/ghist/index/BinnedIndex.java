package io.ghist.index;

import io.ghist.data.HostColumn;
import io.ghist.support.Internal;
import java.lang.foreign.Arena;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What an index holds besides its bins, wherever those lie. It is immutable and safe to read from
 * many threads. After {@link #close} only the shape and the cuts remain; all else throws {@link
 * IllegalStateException}.
 */
public abstract sealed class BinnedIndex implements AutoCloseable
    permits GHistIndexMatrix, DeviceIndex {
  /** The parts of an index other than the bins. */
  @Internal
  public record Contents(
      HistogramCuts cuts,
      long rows,
      Storage storage,
      HitCounts hits,
      Map<Carried, HostColumn> carried) {
    /** Returns the same contents for bins in another form. */
    public Contents in(Storage other) {
      return new Contents(cuts, rows, other, hits, carried);
    }
  }

  private final Contents contents;
  private final Arena arena;

  BinnedIndex(Contents contents, Arena arena) {
    this.contents = contents;
    this.arena = arena;
  }

  /** Returns the cuts, which stay valid after the index is closed. */
  public final HistogramCuts cuts() {
    return contents.cuts;
  }

  /** Returns the number of rows. */
  public final long rows() {
    return contents.rows;
  }

  /** Returns the number of features. */
  public final int features() {
    return contents.hits.bins().length;
  }

  /** Returns the width of a stored bin: 8, 16 or 32. */
  public final int bits() {
    return contents.storage.bits();
  }

  /** Returns how the bins are arranged. */
  public final Layout layout() {
    return contents.storage.layout();
  }

  /** Returns the size of the bins, and of the row pointers if there are any, in bytes. */
  public final long indexBytes() {
    return contents.storage.bytes(rows(), contents.hits);
  }

  /** Returns the number of entries of a sparse index, or of a dense one's cells that have a bin. */
  public final long entries() {
    checkOpen();
    SparseCodes codes = contents.storage.codes();
    return codes != null
        ? codes.entries(rows(), contents.hits)
        : rows() * features() - missingCells();
  }

  /**
   * Returns the local bin of a feature's cells that have no entry in the sparse layout: that of 0
   * for sparse input whose absent entries are 0, and {@link GHistIndexMatrix#MISSING} otherwise.
   */
  public final int unstoredBin(int feature) {
    Objects.checkIndex(feature, features());
    SparseCodes codes = contents.storage.codes();
    return codes != null ? codes.unstored(feature) : GHistIndexMatrix.MISSING;
  }

  /** Returns the number of rows in each bin of a feature, whatever their weights. */
  public final long[] hitCounts(int feature) {
    checkOpen();
    return contents.hits.bins()[feature].clone();
  }

  /** Returns the number of rows in which a feature is missing. */
  public final long missingCount(int feature) {
    checkOpen();
    return contents.hits.missing()[feature];
  }

  /** Returns the number of missing cells of all features together. */
  public final long missingCells() {
    checkOpen();
    return contents.hits.missingCells();
  }

  /** Returns the label column in the type that the input gave it, if there is one. */
  public final Optional<HostColumn> label() {
    return carried(Carried.LABEL);
  }

  /** Returns the weight column in the type that the input gave it, if there is one. */
  public final Optional<HostColumn> weight() {
    return carried(Carried.WEIGHT);
  }

  /** Returns each row's query group in the type that the input gave it, if there is one. */
  public final Optional<HostColumn> group() {
    return carried(Carried.GROUP);
  }

  @Internal
  public final Optional<HostColumn> carried(Carried role) {
    checkOpen();
    return Optional.ofNullable(contents.carried.get(role));
  }

  @Internal
  public final Contents contents() {
    return contents;
  }

  /** Frees the index's memory. Closing twice does nothing. */
  @Override
  public synchronized void close() {
    if (arena.scope().isAlive()) {
      arena.close();
    }
  }

  @Override
  public final String toString() {
    return getClass().getSimpleName()
        + "["
        + rows()
        + " x "
        + features()
        + ", "
        + bits()
        + " bits]";
  }

  final void checkOpen() {
    if (!arena.scope().isAlive()) {
      throw new IllegalStateException("the index is closed");
    }
  }
}
