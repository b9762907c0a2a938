package io.ghist.format;

import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;

/**
 * The memory of columns of up to 8-byte values whose length is not known yet. A page is sized for
 * all the rows that are expected, so most columns come in one piece; what stays untouched costs no
 * memory.
 */
final class ColumnPages {
  /**
   * The place of a block's rows, from row {@code firstRow} of the table.
   *
   * @param notes for each column a word, and then a bit per row
   */
  record Slot(
      MemorySegment page,
      long capacity,
      long offset,
      int rows,
      long firstRow,
      MemorySegment notes) {
    /** Returns so many of a column's values of a size, from the first in this slot on. */
    MemorySegment values(int column, long count, int size) {
      return page.asSlice(column * capacity * Long.BYTES + offset * size, count * size);
    }

    MemorySegment notes(int column) {
      return notes.asSlice(column * noteBytes(rows), noteBytes(rows));
    }
  }

  private static final long MAX_PAGE = 1L << 30;

  private final int columns;
  private final Arena arena;
  private final Slabs slabs;
  private final List<Slot> slots = new ArrayList<>();
  private long blocksLeft;
  private MemorySegment page = MemorySegment.NULL;
  private long capacity;
  private long used;
  private long total;

  ColumnPages(int columns, long expectedBlocks, Arena arena) {
    this.columns = columns;
    this.arena = arena;
    slabs = new Slabs(arena);
    blocksLeft = expectedBlocks;
  }

  /** Returns the slots that have rows, in order. */
  List<Slot> slots() {
    return slots;
  }

  /** Returns memory for what a column needs beside its pages. */
  SegmentAllocator memory() {
    return slabs;
  }

  /** Makes room for the rows of the next block. */
  Slot next(int rows) {
    if (used + rows > capacity) {
      long expected = Math.max(rows * blocksLeft + rows * blocksLeft / 16, total / 2);
      capacity = Math.max(rows, Math.min(expected, MAX_PAGE / Long.BYTES / Math.max(1, columns)));
      page = NativeMemory.allocate(arena, capacity * columns * Long.BYTES);
      used = 0;
    }
    MemorySegment notes = slabs.allocate(columns * noteBytes(rows));
    Slot slot = new Slot(page, capacity, used, rows, total, notes);
    if (rows > 0) {
      slots.add(slot);
    }
    used += rows;
    total += rows;
    blocksLeft--;
    return slot;
  }

  private static long noteBytes(int rows) {
    return (1L + Math.ceilDiv(rows, Long.SIZE)) * Long.BYTES;
  }
}
