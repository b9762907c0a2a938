package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.ghist.data.HostColumn;
import io.ghist.data.NullMarks;
import io.ghist.data.Unit;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/** The numbers of one leaf column in one row group, and for maps where each row starts. */
final class ParquetRows {
  private final MemorySegment values;
  private final MemorySegment starts;
  private final NullMarks nulls;
  private long rowsSeen;

  /** Decodes the pages into {@code memory}. */
  ParquetRows(ParquetPages pages, ParquetNumbers numbers, Unit unit, SegmentAllocator memory) {
    int size = numbers.type().bytes();
    boolean nested = numbers.column().maxRepetitionLevel() > 0;
    long slots = pages.slots();
    if (nested && slots > Integer.MAX_VALUE) {
      throw new ParquetMisfit(
          numbers.column().fieldPath().elements().getFirst(),
          "has " + slots + " entries in one row group; save it in smaller row groups");
    }
    values = memory.allocate(slots * size);
    starts = memory.allocate(nested ? (pages.rows() + 1) * Integer.BYTES : 0);
    nulls = new NullMarks(slots, memory);
    pages.forEach(
        (page, done) -> {
          MemorySegment converted = ParquetValues.of(page, numbers, unit);
          MemorySegment.copy(converted, 0, values, done * size, (long) page.size() * size);
          if (!page.allPresent()) {
            markNulls(page, done);
          }
          if (nested) {
            markRows(page, (int) done);
          }
        });
    if (nested) {
      ParquetPages.check(
          rowsSeen == pages.rows() && starts.get(JAVA_INT_UNALIGNED, 0) == 0, "rows are missing");
      starts.setAtIndex(JAVA_INT_UNALIGNED, rowsSeen, (int) slots);
    }
  }

  /** Returns all slots. That of a null or empty map is null. */
  HostColumn.Chunk slots() {
    return nulls.chunk(values);
  }

  /** Returns the first slot of each row, and then the number of slots, as int32. */
  MemorySegment starts() {
    return starts;
  }

  private void markNulls(ParquetPage page, long done) {
    for (int from = 0, count = page.size(); from < count; from += Long.SIZE) {
      nulls.markAll(done + from, page.nulls(from, Math.min(count, from + Long.SIZE)));
    }
  }

  private void markRows(ParquetPage page, int done) {
    int[] levels = page.repetitionLevels();
    for (int i = 0; i < page.size(); i++) {
      if (levels[i] == 0) {
        starts.setAtIndex(JAVA_INT_UNALIGNED, rowsSeen++, done + i);
      }
    }
  }
}
