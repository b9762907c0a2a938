package io.ghist.format;

import dev.hardwood.internal.reader.Page;
import io.ghist.data.HostColumn;
import io.ghist.data.Unit;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of one leaf column in one row group, and for lists and maps where each row starts.
 */
final class ParquetRows {
  private final long slots;
  private final MemorySegment values;
  private final int[] starts;
  private int rowsSeen;
  private long @Nullable [] validity;

  /** Decodes the pages, with the values in {@code memory}. */
  ParquetRows(ParquetPages pages, ParquetNumbers numbers, Unit unit, SegmentAllocator memory) {
    int size = numbers.type().bytes();
    boolean nested = numbers.column().maxRepetitionLevel() > 0;
    slots = pages.slots();
    values = memory.allocate(slots * size);
    starts = new int[nested ? Math.toIntExact(pages.rows() + 1) : 0];
    pages.forEach(
        (page, done) -> {
          MemorySegment converted = ParquetValues.of(page, numbers, unit);
          MemorySegment.copy(converted, 0, values, done * size, (long) page.size() * size);
          if (!page.allPresent()) {
            markNulls(page, done);
          }
          if (nested) {
            markRows(page, Math.toIntExact(done));
          }
        });
    if (nested) {
      ParquetPages.check(rowsSeen == pages.rows() && starts[0] == 0, "rows are missing");
      starts[rowsSeen] = Math.toIntExact(slots);
    }
  }

  /** Returns all slots. That of a null or empty list is null. */
  HostColumn.Chunk slots() {
    return new HostColumn.Chunk(
        slots, values, validity == null ? null : MemorySegment.ofArray(validity));
  }

  /** Returns the first slot of each row, and then the number of slots. */
  int[] starts() {
    return starts;
  }

  boolean isNull(int slot) {
    return validity != null && (validity[slot / Long.SIZE] >>> slot & 1) == 0;
  }

  private void markNulls(Page page, long done) {
    int[] levels = page.definitionLevels();
    int present = page.maxDefinitionLevel();
    long[] words = validity;
    if (words == null) {
      words = new long[Math.toIntExact(Math.ceilDiv(slots, Long.SIZE))];
      Arrays.fill(words, -1);
      validity = words;
    }
    for (int i = 0, count = page.size(); i < count; i++) {
      words[(int) ((done + i) >>> 6)] &= ~((levels[i] == present ? 0L : 1L) << (done + i));
    }
  }

  private void markRows(Page page, int done) {
    int[] levels = page.repetitionLevels();
    for (int i = 0; i < page.size(); i++) {
      if (levels[i] == 0) {
        starts[rowsSeen++] = done + i;
      }
    }
  }
}
