package io.ghist.index;

import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A copy of an index's sparse rows, each as long as the longest and filled up with the total number
 * of bins. Its entries are those of {@link Layout#SPARSE}. It is independent of the index.
 */
public final class PaddedBins implements AutoCloseable {
  private static final int TASK_PLACES = 1 << 18;
  private static final int BLOCK_PLACES = 1 << 12;

  private final Arena arena;
  private final long rows;
  private final int rowLength;
  private final int bits;
  private final int filler;
  private final MemorySegment bins;

  /** Copies a sparse index into an arena, and takes ownership of that. */
  PaddedBins(GHistIndexMatrix index, Arena arena, Job job) {
    this.arena = arena;
    rows = index.rows();
    bits = index.bits();
    filler = Math.toIntExact(index.cuts().totalBins());
    List<GHistIndexMatrix.Chunk> chunks = index.chunks();
    int[] longest = new int[chunks.size()];
    job.forEach(longest.length, i -> longest[i] = longestRow(chunks.get(i)));
    rowLength = Arrays.stream(longest).max().orElse(0);
    MemorySegment target = NativeMemory.allocate(arena, rows * rowLength * (bits / Byte.SIZE));
    int taskRows = Math.max(1, TASK_PLACES / Math.max(1, rowLength));
    job.forEach(
        chunks.size(),
        i -> {
          GHistIndexMatrix.Chunk chunk = chunks.get(i);
          job.forEach(
              (int) Math.ceilDiv(chunk.rows(), taskRows),
              task ->
                  copy(
                      chunk,
                      task * taskRows,
                      (int) Math.min(chunk.rows(), (task + 1L) * taskRows),
                      target));
        });
    bins = target.asReadOnly();
  }

  /** Returns the number of rows. */
  public long rows() {
    return rows;
  }

  /** Returns the number of places in each row. */
  public int rowLength() {
    return rowLength;
  }

  /** Returns the width of a place: 8, 16 or 32. */
  public int bits() {
    return bits;
  }

  /** Returns what the places after a row's entries hold: the total number of bins. */
  public int filler() {
    return filler;
  }

  /** Returns the global bin, or the filler, at one place of a row. */
  public int get(long row, int place) {
    return CodeBuffer.get(
        bins,
        bits,
        Objects.checkIndex(row, rows) * rowLength + Objects.checkIndex(place, rowLength));
  }

  /** Returns the raw memory, row by row: unsigned, little-endian and read-only. */
  public MemorySegment bins() {
    return bins;
  }

  /** Frees the copy. Closing twice does nothing. */
  @Override
  public synchronized void close() {
    if (arena.scope().isAlive()) {
      arena.close();
    }
  }

  private static int longestRow(GHistIndexMatrix.Chunk chunk) {
    long longest = 0;
    for (long row = 0; row < chunk.rows(); row++) {
      longest = Math.max(longest, chunk.rowStart(row + 1) - chunk.rowStart(row));
    }
    return Math.toIntExact(longest);
  }

  /** Goes through arrays, since a copy between segments costs more than a short row does. */
  private void copy(GHistIndexMatrix.Chunk chunk, int from, int to, MemorySegment target) {
    int blockRows = Math.max(1, BLOCK_PLACES / Math.max(1, rowLength));
    CodeBuffer buffer = new CodeBuffer(bits);
    int[] entries = new int[blockRows * rowLength];
    int[] places = new int[entries.length];
    for (int row = from; row < to; row += blockRows) {
      int count = Math.min(blockRows, to - row);
      long first = chunk.rowStart(row);
      buffer.read(chunk.bins(), first, (int) (chunk.rowStart(row + count) - first), entries);
      Arrays.fill(places, filler);
      for (int i = 0, start = 0, end; i < count; i++, start = end) {
        end = (int) (chunk.rowStart(row + i + 1) - first);
        System.arraycopy(entries, start, places, i * rowLength, end - start);
      }
      buffer.write(places, count * rowLength, target, (chunk.firstRow() + row) * rowLength);
    }
  }
}
