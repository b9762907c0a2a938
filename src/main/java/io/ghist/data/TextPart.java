package io.ghist.data;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.ghist.support.Internal;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;

/** Consecutive rows of a text column, whose codes one thread stores a chunk at a time. */
@Internal
public final class TextPart {
  /** The code of a null. */
  public static final int NULL = -1;

  private static final int CHUNK_ROWS = 1 << 16;

  /** Divides a chunk, and stays in the cache. */
  private static final int BLOCK_ROWS = 1 << 11;

  private final SegmentAllocator memory;
  private final List<HostColumn.Chunk> chunks = new ArrayList<>();
  private final int[] block;
  private int blockRows;
  private long rowsLeft;
  private MemorySegment values = MemorySegment.NULL;
  private NullMarks nulls;
  private int chunkRows;

  /** Starts a part of exactly so many rows. */
  public TextPart(long rows, SegmentAllocator memory) {
    this.memory = memory;
    rowsLeft = rows;
    block = new int[Math.clamp(rows, 1, BLOCK_ROWS)];
    nulls = new NullMarks(0, memory);
  }

  /** Adds a row with a code from {@link TextNumbers#intern}, or {@link #NULL}. */
  public void add(int code) {
    if (blockRows == block.length) {
      store();
    }
    block[blockRows++] = code;
  }

  /** Adds the first {@code count} codes. */
  public void addAll(int[] codes, int count) {
    for (int done = 0; done < count; ) {
      if (blockRows == block.length) {
        store();
      }
      int taken = Math.min(count - done, block.length - blockRows);
      System.arraycopy(codes, done, block, blockRows, taken);
      blockRows += taken;
      done += taken;
    }
  }

  /** Returns all rows. */
  public List<HostColumn.Chunk> finish() {
    if (blockRows > 0) {
      store();
    }
    return chunks;
  }

  private void store() {
    if (chunkRows == 0) {
      long rows = Math.min(rowsLeft, CHUNK_ROWS);
      values = memory.allocate(rows * Integer.BYTES);
      nulls = new NullMarks(rows, memory);
      rowsLeft -= rows;
    }
    if (hasNulls()) {
      for (int from = 0; from < blockRows; from += Long.SIZE) {
        nulls.markAll(chunkRows + from, takeNulls(from, Math.min(blockRows, from + Long.SIZE)));
      }
    }
    long offset = (long) chunkRows * Integer.BYTES;
    MemorySegment.copy(block, 0, values, JAVA_INT_UNALIGNED, offset, blockRows);
    chunkRows += blockRows;
    blockRows = 0;
    if (chunkRows == values.byteSize() / Integer.BYTES) {
      chunks.add(nulls.chunk(values));
      chunkRows = 0;
    }
  }

  private boolean hasNulls() {
    int signs = 0;
    for (int row = 0; row < blockRows; row++) {
      signs |= block[row];
    }
    return signs < 0;
  }

  private long takeNulls(int from, int to) {
    long bits = 0;
    for (int row = from; row < to; row++) {
      bits |= (long) (block[row] >>> 31) << row;
      block[row] = Math.max(0, block[row]);
    }
    return bits;
  }
}
