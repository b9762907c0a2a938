package io.ghist.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.support.Internal;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import org.jspecify.annotations.Nullable;

/** Builds a chunk's validity bitmap, which takes no memory before the first null. */
@Internal
public final class NullMarks {
  private final long rows;
  private final SegmentAllocator memory;
  private @Nullable MemorySegment validity;

  public NullMarks(long rows, SegmentAllocator memory) {
    this.rows = rows;
    this.memory = memory;
  }

  /** Reads a chunk's bitmap. */
  public static boolean isNull(@Nullable MemorySegment validity, long row) {
    return validity != null && ((validity.get(JAVA_BYTE, row >>> 3) >> (row & 7)) & 1) == 0;
  }

  public void mark(long row) {
    markAll(row, 1);
  }

  /** Marks a row for each bit that is set, the lowest bit being {@code firstRow}. */
  public void markAll(long firstRow, long bits) {
    clear(firstRow >>> 6, bits << firstRow);
    clear((firstRow >>> 6) + 1, bits >>> 1 >>> ~firstRow);
  }

  /** Returns the values with the nulls that have been marked. */
  public HostColumn.Chunk chunk(MemorySegment values) {
    return new HostColumn.Chunk(rows, values, validity);
  }

  private void clear(long word, long bits) {
    if (bits == 0) {
      return;
    }
    if (validity == null) {
      validity = memory.allocate(Math.ceilDiv(rows, Long.SIZE) * Long.BYTES).fill((byte) -1);
    }
    long before = validity.getAtIndex(JAVA_LONG_UNALIGNED, word);
    validity.setAtIndex(JAVA_LONG_UNALIGNED, word, before & ~bits);
  }
}
