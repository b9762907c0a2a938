package io.ghist.index;

import io.ghist.data.HostColumn;
import io.ghist.support.Internal;
import java.lang.foreign.Arena;
import java.util.Collections;
import java.util.LinkedHashMap;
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
    private static final long DENSE_CHUNK_BYTES = 1L << 30;
    private static final long SPARSE_CHUNK_ROWS = 1 << 16;

    public int features() {
      return hits.bins().length;
    }

    /** Returns the rows of every chunk but the last, a power of two. */
    public long chunkRows() {
      return storage.layout() == Layout.SPARSE
          ? SPARSE_CHUNK_ROWS
          : Long.highestOneBit(Math.max(1, DENSE_CHUNK_BYTES / storage.binBytes() / features()));
    }

    /** As {@link BinnedIndex#unstoredBin}. */
    public int unstoredBin(int feature) {
      SparseCodes codes = storage.codes();
      return codes != null ? codes.unstored(feature) : GHistIndexMatrix.MISSING;
    }

    public IndexInfo info() {
      Map<String, String> names = new LinkedHashMap<>();
      carried.forEach((role, column) -> names.put(role.toString(), column.name()));
      return new IndexInfo(
          cuts,
          rows,
          storage.layout(),
          storage.bits(),
          storage.bytes(rows, hits),
          entries(),
          hits.missingCells(),
          Collections.unmodifiableMap(names));
    }

    private long entries() {
      SparseCodes codes = storage.codes();
      return codes != null ? codes.entries(rows, hits) : rows * features() - hits.missingCells();
    }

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
    return contents.features();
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
    return contents.entries();
  }

  /** Returns the shape and the sizes as one value. */
  public final IndexInfo info() {
    checkOpen();
    return contents.info();
  }

  /**
   * Returns the local bin of a feature's cells that have no entry in the sparse layout: that of 0
   * for sparse input whose absent entries are 0, and {@link GHistIndexMatrix#MISSING} otherwise.
   */
  public final int unstoredBin(int feature) {
    return contents.unstoredBin(Objects.checkIndex(feature, features()));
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
