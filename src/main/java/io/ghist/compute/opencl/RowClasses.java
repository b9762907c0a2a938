package io.ghist.compute.opencl;

import io.ghist.compute.opencl.DeviceSort.Records;
import java.util.Arrays;
import java.util.List;

/**
 * The rows that need sorting, listed on the device by class as classify.cl defines it: class c has
 * the lengths that round up to 2^c.
 */
final class RowClasses {
  /** Rows on the device: row r runs from word {@code r * stride} of the buffer to the next word. */
  record Bounds(ClBuffer words, int stride, int rows) {
    static Bounds ofPointers(ClBuffer rowPointers, int rows) {
      return new Bounds(rowPointers, 1, rows);
    }

    static Bounds ofRanges(ClBuffer ranges, int rows) {
      return new Bounds(ranges, 2, rows);
    }
  }

  /** Some neighbours in a list of ranges, of which none is longer than 2^bits. */
  record Batch(ClBuffer ranges, int first, int count, int bits) {}

  static final int CLASSES = 32;
  static final int RANGE_BYTES = 8;

  private static final int TILES_AT = CLASSES;
  private static final int LAST_BAD_ROW_AT = 3 * CLASSES;

  private final int[] census;
  private final ClBuffer ranges;

  /** Waits for the device once. Rows in order are left out if no longer than checkedLength. */
  RowClasses(
      SortKernels kernels, Temporaries memory, Bounds bounds, Records records, int checkedLength) {
    SortKernels.Program program = kernels.program("", "classify");
    List<Object> rows = List.of(bounds.words, bounds.stride, bounds.rows);
    ClBuffer classes = memory.allocate(bounds.rows, Byte.BYTES);
    ClBuffer counts = memory.zeros(LAST_BAD_ROW_AT + 1, Integer.BYTES);
    int count = records.count();
    program.launchItems(
        "count_classes", bounds.rows, rows, records, count, checkedLength, classes, counts);
    census = counts.readInts(0, LAST_BAD_ROW_AT + 1);
    if (census[LAST_BAD_ROW_AT] != 0) {
      throw new IllegalArgumentException(
          "the pointers of row %d must ascend and be at most %d, the number of records"
              .formatted(census[LAST_BAD_ROW_AT] - 1, count));
    }
    int listed = sum(0, CLASSES);
    ranges = memory.allocate(listed, RANGE_BYTES);
    if (listed > 0) {
      program.launchItems("list_classes", bounds.rows, rows, classes, counts, ranges);
    }
  }

  /** Returns the rows of the classes from {@code from} up to {@code to}. */
  Batch batch(int from, int to) {
    int longest = to - 1;
    while (longest > from && census[longest] == 0) {
      longest--;
    }
    return new Batch(ranges, sum(0, from), sum(from, to), longest);
  }

  /** Returns the tiles that the rows of these classes fill, all of which must be long. */
  int tiles(int from, int to) {
    return sum(TILES_AT + from, TILES_AT + to);
  }

  private int sum(int from, int to) {
    return Arrays.stream(census, from, to).sum();
  }
}
