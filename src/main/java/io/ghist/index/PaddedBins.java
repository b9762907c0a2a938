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
    rowLength = chunks.stream().mapToInt(PaddedBins::longestRow).max().orElse(0);
    MemorySegment target = NativeMemory.allocate(arena, rows * rowLength * (bits / Byte.SIZE));
    int[] padding = new int[rowLength];
    Arrays.fill(padding, filler);
    MemorySegment fillers = arena.allocate((long) rowLength * (bits / Byte.SIZE));
    new CodeBuffer(bits).write(padding, rowLength, fillers, 0);
    job.forEach(chunks.size(), i -> copy(chunks.get(i), bits / Byte.SIZE, fillers, target));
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

  private static void copy(
      GHistIndexMatrix.Chunk chunk, int size, MemorySegment fillers, MemorySegment target) {
    long rowBytes = fillers.byteSize();
    for (long row = 0; row < chunk.rows(); row++) {
      long from = chunk.rowStart(row) * size;
      long bytes = chunk.rowStart(row + 1) * size - from;
      long at = (chunk.firstRow() + row) * rowBytes;
      MemorySegment.copy(chunk.bins(), from, target, at, bytes);
      MemorySegment.copy(fillers, 0, target, at + bytes, rowBytes - bytes);
    }
  }
}
