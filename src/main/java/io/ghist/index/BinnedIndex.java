package io.ghist.index;

import io.ghist.data.HostColumn;
import io.ghist.support.Internal;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an index holds besides its bins, wherever those lie. It is immutable and safe to read from
 * many threads. After {@link #close} only the shape and the cuts remain; all else throws {@link
 * IllegalStateException}.
 */
public abstract sealed class BinnedIndex implements AutoCloseable
    permits GHistIndexMatrix, DeviceIndex {
  /**
   * The parts of an index other than the bins.
   *
   * @param hitCounts for each feature, the rows in each of its bins
   */
  @Internal
  public record Contents(
      HistogramCuts cuts,
      long rows,
      int bits,
      long[][] hitCounts,
      @Nullable HostColumn label,
      @Nullable HostColumn weight) {}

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
    return contents.hitCounts.length;
  }

  /** Returns the width of a stored bin: 8, 16 or 32. */
  public final int bits() {
    return contents.bits;
  }

  /** Returns how the bins are arranged. */
  public final Layout layout() {
    return Layout.DENSE;
  }

  /** Returns the size of the bins in bytes. */
  public final long indexBytes() {
    return rows() * features() * (bits() / 8);
  }

  /** Returns the number of cells that are not missing. */
  public final long entries() {
    checkOpen();
    return Arrays.stream(contents.hitCounts).flatMapToLong(Arrays::stream).sum();
  }

  /** Returns the number of rows in each bin of a feature, whatever their weights. */
  public final long[] hitCounts(int feature) {
    checkOpen();
    return contents.hitCounts[feature].clone();
  }

  /** Returns the number of rows in which a feature is missing. */
  public final long missingCount(int feature) {
    checkOpen();
    return rows() - Arrays.stream(contents.hitCounts[feature]).sum();
  }

  /** Returns the label column in the type that the input gave it, if there is one. */
  public final Optional<HostColumn> label() {
    checkOpen();
    return Optional.ofNullable(contents.label);
  }

  /** Returns the weight column in the type that the input gave it, if there is one. */
  public final Optional<HostColumn> weight() {
    checkOpen();
    return Optional.ofNullable(contents.weight);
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
