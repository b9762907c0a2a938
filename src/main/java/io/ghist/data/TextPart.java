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

  private final SegmentAllocator memory;
  private final List<HostColumn.Chunk> chunks = new ArrayList<>();
  private final int[] codes;
  private int rows;

  /** Starts a part of about so many rows. */
  public TextPart(long expectedRows, SegmentAllocator memory) {
    this.memory = memory;
    codes = new int[Math.clamp(expectedRows, 1, CHUNK_ROWS)];
  }

  /** Adds a row with a code from {@link TextNumbers#intern}, or {@link #NULL}. */
  public void add(int code) {
    if (rows == codes.length) {
      store();
    }
    codes[rows++] = code;
  }

  /** Returns all rows. */
  public List<HostColumn.Chunk> finish() {
    if (rows > 0) {
      store();
    }
    return chunks;
  }

  private void store() {
    NullMarks nulls = new NullMarks(rows, memory);
    for (int from = 0; from < rows; from += Long.SIZE) {
      nulls.markAll(from, takeNulls(from, Math.min(rows, from + Long.SIZE)));
    }
    MemorySegment values = memory.allocate((long) rows * Integer.BYTES);
    MemorySegment.copy(codes, 0, values, JAVA_INT_UNALIGNED, 0, rows);
    chunks.add(nulls.chunk(values));
    rows = 0;
  }

  private long takeNulls(int from, int to) {
    long bits = 0;
    for (int row = from; row < to; row++) {
      bits |= (long) (codes[row] >>> 31) << row;
      codes[row] = Math.max(0, codes[row]);
    }
    return bits;
  }
}
