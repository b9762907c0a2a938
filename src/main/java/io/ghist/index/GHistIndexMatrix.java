package io.ghist.index;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.ghist.support.Internal;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The bin of every cell of a table, off the heap. */
public final class GHistIndexMatrix extends BinnedIndex {
  /** The bin of a missing cell. */
  public static final int MISSING = -1;

  private static final long MAX_CHUNK_BYTES = 1L << 30;

  /**
   * Whole rows of the index as raw memory.
   *
   * @param firstRow the first row
   * @param rows the number of rows
   * @param bins their local bins, row by row: unsigned, little-endian and read-only. All bits set
   *     means missing, unless the feature has so many bins that this is its last.
   */
  public record Chunk(long firstRow, long rows, MemorySegment bins) {}

  private final MemorySegment[] chunks;
  private final int chunkShift;

  /** For each feature the code with all bits set, or MISSING if that is one of its bins. */
  private final int[] missingCodes;

  /** Takes ownership of an arena, which holds chunks of {@link #chunkRows} rows. */
  @Internal
  public GHistIndexMatrix(Contents contents, List<MemorySegment> chunks, Arena arena) {
    super(contents, arena);
    this.chunks = chunks.stream().map(MemorySegment::asReadOnly).toArray(MemorySegment[]::new);
    long rowBytes = (long) features() * (bits() / 8);
    long chunkRows = chunkRows(rowBytes);
    chunkShift = Long.numberOfTrailingZeros(chunkRows);
    long allOnes = (1L << bits()) - 1;
    missingCodes =
        cuts().features().stream()
            .mapToInt(feature -> feature.bins() > allOnes ? MISSING : (int) allOnes)
            .toArray();
    boolean fit = chunks.size() == Math.ceilDiv(rows(), chunkRows);
    for (int i = 0; fit && i < chunks.size(); i++) {
      fit = chunks.get(i).byteSize() == Math.min(chunkRows, rows() - i * chunkRows) * rowBytes;
    }
    if (!fit) {
      throw new IllegalArgumentException("the bins do not fill " + rows() + " rows");
    }
  }

  /** Takes ownership of an arena, which holds all rows in one block. */
  @Internal
  public static GHistIndexMatrix wrap(Contents contents, MemorySegment bins, Arena arena) {
    long rowBytes = (long) contents.hitCounts().length * (contents.bits() / 8);
    long chunkBytes = chunkRows(rowBytes) * rowBytes;
    List<MemorySegment> chunks = new ArrayList<>();
    for (long at = 0; at < bins.byteSize(); at += chunkBytes) {
      chunks.add(bins.asSlice(at, Math.min(chunkBytes, bins.byteSize() - at)));
    }
    return new GHistIndexMatrix(contents, chunks, arena);
  }

  /** Returns the rows of every chunk but the last: the largest power of two that fits 1 GiB. */
  private static long chunkRows(long rowBytes) {
    return Long.highestOneBit(Math.max(1, MAX_CHUNK_BYTES / rowBytes));
  }

  /** Returns the local bin of one cell, or {@link #MISSING}. */
  public int bin(long row, int feature) {
    Objects.checkIndex(row, rows());
    Objects.checkIndex(feature, missingCodes.length);
    return read(chunkOf(row), firstCell(row) + feature, missingCodes[feature]);
  }

  /** Returns the local bins of a row. */
  public int[] row(long row) {
    int[] bins = new int[features()];
    readRow(row, bins);
    return bins;
  }

  /** Writes the local bins of a row to the start of {@code target}. */
  public void readRow(long row, int[] target) {
    MemorySegment chunk = chunkOf(Objects.checkIndex(row, rows()));
    long first = firstCell(row);
    for (int feature = 0; feature < missingCodes.length; feature++) {
      target[feature] = read(chunk, first + feature, missingCodes[feature]);
    }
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
    int missingCode = missingCodes[Objects.checkIndex(feature, missingCodes.length)];
    for (int done = 0; done < count; ) {
      long at = row + done;
      MemorySegment chunk = chunkOf(at);
      int end = done + (int) Math.min(count - done, (((at >> chunkShift) + 1) << chunkShift) - at);
      for (long cell = firstCell(at) + feature; done < end; cell += missingCodes.length) {
        target[done++] = read(chunk, cell, missingCode);
      }
    }
  }

  /** Returns the raw memory, without a copy. The boundaries depend only on the size of a row. */
  public List<Chunk> chunks() {
    checkOpen();
    List<Chunk> all = new ArrayList<>();
    for (int i = 0; i < chunks.length; i++) {
      long first = (long) i << chunkShift;
      all.add(new Chunk(first, Math.min(1L << chunkShift, rows() - first), chunks[i]));
    }
    return List.copyOf(all);
  }

  private MemorySegment chunkOf(long row) {
    return chunks[(int) (row >> chunkShift)];
  }

  private long firstCell(long row) {
    return (row & ((1L << chunkShift) - 1)) * missingCodes.length;
  }

  private int read(MemorySegment chunk, long cell, int missingCode) {
    int code =
        switch (bits()) {
          case 8 -> chunk.get(JAVA_BYTE, cell) & 0xFF;
          case 16 -> chunk.getAtIndex(JAVA_SHORT_UNALIGNED, cell) & 0xFFFF;
          default -> chunk.getAtIndex(JAVA_INT_UNALIGNED, cell);
        };
    return code == missingCode ? MISSING : code;
  }
}
