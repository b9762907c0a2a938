package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.util.Objects.checkIndex;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.support.GHistException;
import java.lang.foreign.SegmentAllocator;
import java.util.Arrays;
import java.util.BitSet;

/** Finds, for the rows of an encoded array, where among its values each row's value is. */
interface ArrowPositions {
  int NULL = -1;

  /** Returns the positions of one of the {@link Windows} of the rows, on any thread. */
  int[] of(long from, int count);

  /** Finds positions in a dictionary of so many values, or {@link #NULL}. */
  static ArrowPositions inDictionary(
      ArrowArray array, ColumnType type, int values, SegmentAllocator scratch) {
    HostColumn.Chunk chunk = array.chunk(type.bytes(), scratch);
    return (from, count) -> {
      int[] positions = ints(new Span(type, chunk.values()).slice(from, count));
      BitSet nulls = ArrowArray.nulls(chunk.validity(), from, count);
      for (int row = 0; row < count; row++) {
        positions[row] = nulls.get(row) ? NULL : checkIndex(positions[row], values);
      }
      return positions;
    };
  }

  /** Finds the number of each row's run. */
  static ArrowPositions inRuns(ArrowArray array, ColumnType type, SegmentAllocator scratch) {
    ArrowArray runs = array.children().getFirst();
    Span ends = new Span(type, runs.chunk(type.bytes(), scratch).values()).slice(0, runs.rows());
    if (runs.rows() > array.children().getLast().rows()
        || (array.rows() > 0 && ends.get(runs.rows() - 1) < array.rows())) {
      throw new IllegalArgumentException("runs do not cover their rows");
    }
    if (runs.rows() > Integer.MAX_VALUE) {
      throw new GHistException("a batch has " + runs.rows() + " runs; save it in smaller batches");
    }
    int[] firstRuns = firstRuns(ends, array);
    return (from, count) -> {
      int[] positions = new int[count];
      for (int run = firstRuns[(int) (from / Windows.ROWS)], row = 0; row < count; run++) {
        int end = Math.clamp(ends.get(run) - from, -1, count);
        Arrays.fill(positions, row, end, run);
        row = end;
      }
      return positions;
    };
  }

  /** Returns the run that each window starts in. */
  private static int[] firstRuns(Span ends, ArrowArray array) {
    int[] firstRuns = new int[Windows.count(array.rows())];
    for (int window = 0, run = 0; window < firstRuns.length; window++) {
      array.job().checkInterrupt();
      for (; ends.get(run) <= (long) window * Windows.ROWS; run++) {
        if (ends.get(run) < (run == 0 ? 0 : ends.get(run - 1))) {
          throw new IllegalArgumentException("runs do not ascend");
        }
      }
      firstRuns[window] = run;
    }
    return firstRuns;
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
