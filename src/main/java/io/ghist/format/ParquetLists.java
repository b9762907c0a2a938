package io.ghist.format;

import io.ghist.data.HostColumn.Chunk;
import io.ghist.data.NullMarks;
import io.ghist.data.Unit;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Deals the lists of one row group out to a column per element, a page at a time. */
final class ParquetLists {
  private final String name;
  private final int size;
  private final MemorySegment[] columns;
  private final NullMarks[] nulls;
  private long row = -1;

  /** The slots of the present row so far. */
  private long length;

  private boolean startsWithNull;

  private ParquetLists(String name, int width, int size, long rows, SegmentAllocator memory) {
    this.name = name;
    this.size = size;
    columns = new MemorySegment[width];
    nulls = new NullMarks[width];
    Arrays.setAll(columns, _ -> memory.allocate(rows * size));
    Arrays.setAll(nulls, _ -> new NullMarks(rows, memory));
  }

  static List<Chunk> read(
      String name,
      ParquetPages pages,
      ParquetField.Lists shape,
      Unit unit,
      SegmentAllocator memory) {
    ParquetNumbers numbers = shape.elements();
    ParquetLists lists =
        new ParquetLists(name, shape.size(), numbers.type().bytes(), pages.rows(), memory);
    pages.forEach((page, _) -> lists.add(page, ParquetValues.of(page, numbers, unit)));
    ParquetPages.check(lists.row + 1 == pages.rows(), "rows are missing");
    lists.endRow();
    return IntStream.range(0, shape.size())
        .mapToObj(at -> lists.nulls[at].chunk(lists.columns[at]))
        .toList();
  }

  private void add(ParquetPage page, MemorySegment values) {
    int[] levels = page.repetitionLevels();
    boolean full = page.allPresent();
    for (int i = 0, count = page.size(); i < count; i++) {
      boolean isNull = !full && page.isNull(i);
      if (levels[i] == 0) {
        endRow();
        row++;
        length = 0;
        startsWithNull = isNull;
      }
      if (length < columns.length) {
        ArrowNumbers.move(values, i, columns[(int) length], row, size);
        if (isNull) {
          nulls[(int) length].mark(row);
        }
      }
      length++;
    }
  }

  /** A null list has one slot, and is null in every column. */
  private void endRow() {
    if (row < 0 || length == columns.length) {
      return;
    }
    if (length != 1 || !startsWithNull) {
      throw new ParquetMisfit(
          name,
          "has a list of %d elements among lists of %d; give them one size"
              .formatted(length, columns.length));
    }
    for (NullMarks column : nulls) {
      column.mark(row);
    }
  }
}
