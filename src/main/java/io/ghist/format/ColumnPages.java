package io.ghist.format;

import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * The memory of columns of 8-byte values whose length is not known yet. A page is sized for all the
 * rows that are expected, so most columns come in one piece; what stays untouched costs no memory.
 */
final class ColumnPages {
  /** The place of a block's rows, from row {@code firstRow} of the table. */
  record Slot(MemorySegment page, long capacity, long offset, int rows, long firstRow) {
    /** Returns so many of a column's values, from the first in this slot on. */
    MemorySegment values(int column, long count) {
      return page.asSlice((column * capacity + offset) * Long.BYTES, count * Long.BYTES);
    }
  }

  private static final long MAX_PAGE = 1L << 30;

  private final int columns;
  private final Arena arena;
  private long blocksLeft;
  private MemorySegment page = MemorySegment.NULL;
  private long capacity;
  private long used;
  private long total;

  ColumnPages(int columns, long expectedBlocks, Arena arena) {
    this.columns = columns;
    this.arena = arena;
    blocksLeft = expectedBlocks;
  }

  /** Makes room for the rows of the next block. */
  Slot next(int rows) {
    if (used + rows > capacity) {
      long expected = Math.max(rows * blocksLeft + rows * blocksLeft / 16, total / 2);
      capacity = Math.max(rows, Math.min(expected, MAX_PAGE / Long.BYTES / Math.max(1, columns)));
      page = NativeMemory.allocate(arena, capacity * columns * Long.BYTES);
      used = 0;
    }
    Slot slot = new Slot(page, capacity, used, rows, total);
    used += rows;
    total += rows;
    blocksLeft--;
    return slot;
  }
}
