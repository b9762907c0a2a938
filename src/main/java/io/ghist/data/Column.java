package io.ghist.data;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A named run of numbers, in host memory or on a device. */
public sealed interface Column permits HostColumn, DeviceColumn {
  /** Returns the name, by which options and saved cuts refer to the column. */
  String name();

  /** Returns how the values are stored. */
  ColumnType type();

  /** Returns the number of values, nulls included. */
  long rows();

  /** Returns what the numbers stand for. */
  default Meaning meaning() {
    return Unit.NONE;
  }

  /** Encodes texts as a categorical column. Null is missing. */
  static HostColumn of(String name, @Nullable String[] values) {
    return StringColumns.encode(name, values);
  }

  /** Wraps an array without copying it. NaN is missing. */
  static HostColumn of(String name, float[] values) {
    return HostColumn.wrap(name, ColumnType.FLOAT32, MemorySegment.ofArray(values));
  }

  /** Wraps an array without copying it. NaN is missing. */
  static HostColumn of(String name, double[] values) {
    return HostColumn.wrap(name, ColumnType.FLOAT64, MemorySegment.ofArray(values));
  }

  /** Wraps an array without copying it. */
  static HostColumn of(String name, long[] values) {
    return HostColumn.wrap(name, ColumnType.INT64, MemorySegment.ofArray(values));
  }

  /** Wraps an array without copying it. */
  static HostColumn of(String name, int[] values) {
    return HostColumn.wrap(name, ColumnType.INT32, MemorySegment.ofArray(values));
  }

  /** Wraps an array without copying it. */
  static HostColumn of(String name, short[] values) {
    return HostColumn.wrap(name, ColumnType.INT16, MemorySegment.ofArray(values));
  }

  /** Wraps an array of signed bytes without copying it. */
  static HostColumn of(String name, byte[] values) {
    return HostColumn.wrap(name, ColumnType.INT8, MemorySegment.ofArray(values));
  }
}
