package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.util.Objects.checkIndex;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import java.lang.foreign.SegmentAllocator;
import java.util.Arrays;
import java.util.BitSet;

/** Finds, for each row of an encoded array, where among its values the row's value is. */
final class ArrowPositions {
  static final int NULL = -1;

  private ArrowPositions() {}

  /** Returns positions in a dictionary of so many values, or {@link #NULL}. */
  static int[] inDictionary(
      ArrowArray array, ColumnType type, int values, SegmentAllocator scratch) {
    HostColumn.Chunk chunk = array.chunk(type.bytes(), scratch);
    int[] positions = ints(new Span(type, chunk.values()).slice(0, array.size()));
    BitSet nulls = ArrowArray.nulls(chunk.validity(), 0, positions.length);
    for (int row = 0; row < positions.length; row++) {
      positions[row] = nulls.get(row) ? NULL : checkIndex(positions[row], values);
    }
    return positions;
  }

  /** Returns the number of each row's run. */
  static int[] inRuns(ArrowArray array, ColumnType type, SegmentAllocator scratch) {
    ArrowArray runs = array.children().getFirst();
    Span ends = new Span(type, runs.chunk(type.bytes(), scratch).values()).slice(0, runs.rows());
    if (runs.rows() > array.children().getLast().rows()
        || (array.rows() > 0 && ends.get(runs.rows() - 1) < array.rows())) {
      throw new IllegalArgumentException("runs do not cover their rows");
    }
    int[] positions = new int[array.size()];
    for (int run = 0, row = 0; row < positions.length; run++) {
      int end = Math.clamp(ends.get(run), -1, positions.length);
      Arrays.fill(positions, row, end, run);
      row = end;
    }
    return positions;
  }

  /** Gives a negative number for whatever no array can be indexed by. */
  private static int[] ints(Span span) {
    if (span.type().bytes() == Integer.BYTES) {
      return span.bytes().toArray(JAVA_INT_UNALIGNED);
    }
    int[] ints = new int[(int) span.size()];
    if (span.type() == ColumnType.INT8) {
      byte[] bytes = span.bytes().toArray(JAVA_BYTE);
      Arrays.setAll(ints, i -> bytes[i]);
    } else {
      Arrays.setAll(ints, i -> Math.clamp(span.get(i), -1, Integer.MAX_VALUE));
    }
    return ints;
  }
}
