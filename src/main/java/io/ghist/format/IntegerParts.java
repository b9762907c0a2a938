package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.HostColumn.Chunk;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;

/** Joins int64 to float64, which pandas makes of integers in just those parts that have a NaN. */
final class IntegerParts {
  private IntegerParts() {}

  /** Returns whether parts of one type, named as in messages, are converted to join the other. */
  static boolean widens(String from, String to) {
    return from.equals(ColumnType.INT64.toString()) && to.equals(ColumnType.FLOAT64.toString());
  }

  /** Returns whether two types are equal, or one {@link #widens} to the other. */
  static boolean join(String one, String other) {
    return one.equals(other) || widens(one, other) || widens(other, one);
  }

  /**
   * Copies int64 to float64.
   *
   * @throws GHistException if that would change a value
   */
  static Chunk asFloats(String name, Chunk integers, SegmentAllocator memory, Job job) {
    HostColumn column = new HostColumn(name, ColumnType.INT64, List.of(integers));
    MemorySegment floats = memory.allocate(integers.rows() * Double.BYTES);
    for (long row = 0; row < integers.rows(); row++) {
      if (row % Windows.ROWS == 0) {
        job.checkInterrupt();
      }
      long value = integers.values().getAtIndex(JAVA_LONG_UNALIGNED, row);
      double near = (double) value;
      // The cast saturates, which hides that the largest long was rounded. A null holds anything.
      if (((long) near != value || value == Long.MAX_VALUE)
          && !Double.isNaN(column.getDouble(row))) {
        throw new GHistException(
            "column '%s' is float64 in some parts, which would round the %d of an int64 part; save all parts with one type"
                .formatted(name, value));
      }
      floats.setAtIndex(JAVA_DOUBLE_UNALIGNED, row, near);
    }
    return new Chunk(integers.rows(), floats, integers.validity());
  }
}
