package io.ghist.index;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.util.Objects.requireNonNull;

import io.ghist.support.Internal;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bin of every cell of a table, off the heap. The readers work alike in both layouts. */
public final class GHistIndexMatrix extends BinnedIndex {
  /** The bin of a missing cell. */
  public static final int MISSING = -1;

  /**
   * Whole rows of the index as raw memory: unsigned, little-endian and read-only.
   *
   * @param firstRow the first row
   * @param rows the number of rows
   * @param bins their bins, as the index's {@link Layout} describes. In the dense layout all bits
   *     set means missing, unless the feature has so many bins that this is its last.
   * @param rowPointers in the sparse layout, {@code rows + 1} int64 positions in {@code bins}, the
   *     first of them 0; null in the dense layout
   */
  public record Chunk(
      long firstRow, long rows, MemorySegment bins, @Nullable MemorySegment rowPointers) {
    /** Makes the memory read-only. */
    public Chunk {
      bins = bins.asReadOnly();
      rowPointers = rowPointers == null ? null : rowPointers.asReadOnly();
    }

    /** Returns the first entry of a sparse chunk's row, counting rows from the chunk's first. */
    public long rowStart(long row) {
      return requireNonNull(rowPointers, "a dense chunk has no row pointers")
          .getAtIndex(JAVA_LONG_UNALIGNED, row);
    }
  }

  private final Bins reader;
  private final Chunk[] chunks;
  private final long[] firstRows;
  private final int chunkShift;

  /** Takes ownership of an arena, which holds the chunks. */
  @Internal
  public GHistIndexMatrix(Contents contents, List<Chunk> chunks, Arena arena) {
    super(contents, arena);
    reader = Bins.of(contents.cuts(), contents.storage());
    this.chunks = chunks.toArray(new Chunk[0]);
    chunkShift = Long.numberOfTrailingZeros(contents.chunkRows());
    firstRows = new long[chunks.size() + 1];
    boolean fit = true;
    for (int i = 0; fit && i < chunks.size(); i++) {
      Chunk chunk = chunks.get(i);
      fit =
          chunk.firstRow == firstRows[i]
              && chunk.rows > 0
              && chunk.rows <= contents.chunkRows()
              && reader.fits(chunk);
      firstRows[i + 1] = firstRows[i] + chunk.rows;
    }
    if (!fit || firstRows[chunks.size()] != rows()) {
      throw new IllegalArgumentException("the bins do not fill " + rows() + " rows");
    }
  }

  /** Takes ownership of an arena, which holds all rows in one block. */
  @Internal
  public static GHistIndexMatrix wrap(Contents contents, RawBins bins, Arena arena) {
    return new GHistIndexMatrix(contents, bins.chunks(contents, arena), arena);
  }

  /** Returns the local bin of one cell, or {@link #MISSING}. */
  public int bin(long row, int feature) {
    Chunk chunk = chunkOf(row);
    return reader.bin(chunk, row - chunk.firstRow, Objects.checkIndex(feature, features()));
  }

  /** Returns the local bins of a row. */
  public int[] row(long row) {
    int[] bins = new int[features()];
    readRow(row, bins);
    return bins;
  }

  /** Writes the local bins of a row to the start of {@code target}. */
  public void readRow(long row, int[] target) {
    Chunk chunk = chunkOf(row);
    reader.readRow(chunk, row - chunk.firstRow, target);
  }

  /** Returns the local bins of a feature. Past 2^31 rows use {@link #readColumn}. */
  public int[] column(int feature) {
    int[] bins = new int[Math.toIntExact(rows())];
    readColumn(feature, 0, bins.length, bins);
    return bins;
  }

  /** Writes a feature's bins in {@code count} rows from {@code row} on to {@code target}. */
  public void readColumn(int feature, long row, int count, int[] target) {
    checkOpen();
    Objects.checkFromIndexSize(row, count, rows());
    Objects.checkIndex(feature, features());
    forEachPiece(
        row,
        count,
        (chunk, from, rows, done) -> reader.readColumn(chunk, feature, from, rows, target, done));
  }

  /** Returns a reader of some rows, which starts at {@code feature}. */
  Bins.Columns columns(int feature, long row, int count) {
    List<Bins.Columns> pieces = new ArrayList<>();
    forEachPiece(
        row,
        count,
        (chunk, from, rows, done) -> {
          Bins.Columns piece = reader.columns(chunk, feature, from, rows);
          pieces.add((target, at) -> piece.next(target, at + done));
        });
    return (target, at) -> {
      for (Bins.Columns piece : pieces) {
        piece.next(target, at);
      }
    };
  }

  /**
   * Returns the raw memory, without a copy. The boundaries depend only on the index's shape, and
   * for one that was opened from parts, on theirs.
   */
  public List<Chunk> chunks() {
    checkOpen();
    return List.of(chunks);
  }

  /** Returns a padded copy of the rows in the sparse layout, which the caller must close. */
  public PaddedBins padded() {
    checkOpen();
    Job job = Job.quiet();
    if (layout() == Layout.SPARSE) {
      return job.memory().inNewArena(arena -> new PaddedBins(this, arena, job));
    }
    Storage storage =
        new Storage(Storage.bitsFor(cuts().totalBins() + 1), SparseCodes.leavingOutMissing(cuts()));
    Contents wanted = contents().in(storage);
    try (GHistIndexMatrix sparse =
        job.memory()
            .inNewArena(
                arena ->
                    new GHistIndexMatrix(
                        wanted, Relayout.convert(this, wanted, arena, job), arena))) {
      return sparse.padded();
    }
  }

  /** Takes so many rows of a chunk, from its row {@code from} on, after {@code done} others. */
  private interface PieceReader {
    void read(Chunk chunk, long from, int rows, int done);
  }

  private void forEachPiece(long row, int count, PieceReader pieces) {
    for (int done = 0, rows; done < count; done += rows) {
      Chunk chunk = chunkOf(row + done);
      long from = row + done - chunk.firstRow;
      rows = (int) Math.min(count - done, chunk.rows - from);
      pieces.read(chunk, from, rows, done);
    }
  }

  private Chunk chunkOf(long row) {
    int at = (int) (Objects.checkIndex(row, rows()) >> chunkShift);
    if (row >= firstRows[at + 1]) {
      // Each part of an index ends with a short chunk.
      int found = Arrays.binarySearch(firstRows, row);
      at = found >= 0 ? found : -found - 2;
    }
    return chunks[at];
  }
}
