package io.ghist.index;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.support.Internal;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Cuts runs of rows into shorter ones, without copying their bins. */
@Internal
public final class Chunks {
  private Chunks() {}

  /** Returns a run of rows in chunks of the size that its index calls for. */
  static List<GHistIndexMatrix.Chunk> split(
      GHistIndexMatrix.Chunk all, BinnedIndex.Contents contents, Arena arena) {
    List<GHistIndexMatrix.Chunk> chunks = new ArrayList<>();
    long step = contents.chunkRows();
    for (long row = 0; row < all.rows(); row += step) {
      chunks.add(slice(all, row, Math.min(step, all.rows() - row), contents, arena));
    }
    return chunks;
  }

  /** Returns some of a chunk's rows. Sparse ones get row pointers of their own from an arena. */
  public static GHistIndexMatrix.Chunk slice(
      GHistIndexMatrix.Chunk chunk,
      long from,
      long rows,
      BinnedIndex.Contents contents,
      Arena arena) {
    if (rows == chunk.rows()) {
      return chunk;
    }
    long size = contents.storage().binBytes();
    long firstRow = chunk.firstRow() + from;
    MemorySegment all = chunk.rowPointers();
    if (all == null) {
      long rowBytes = size * contents.features();
      return new GHistIndexMatrix.Chunk(
          firstRow, rows, chunk.bins().asSlice(from * rowBytes, rows * rowBytes), null);
    }
    long[] pointers =
        all.asSlice(from * Long.BYTES, (rows + 1) * Long.BYTES).toArray(JAVA_LONG_UNALIGNED);
    long first = pointers[0];
    for (int i = 0; i < pointers.length; i++) {
      pointers[i] -= first;
    }
    MemorySegment bins = chunk.bins().asSlice(first * size, pointers[(int) rows] * size);
    return new GHistIndexMatrix.Chunk(
        firstRow, rows, bins, arena.allocateFrom(JAVA_LONG, pointers));
  }
}
