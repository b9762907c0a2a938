package io.ghist.data;

import static java.nio.charset.StandardCharsets.UTF_8;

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
    TextNumbers texts = new TextNumbers();
    TextPart part =
        new TextPart(
            values.length,
            (bytes, _) -> MemorySegment.ofArray(new int[(int) (bytes / Integer.BYTES)]));
    for (String value : values) {
      byte[] text = value == null ? null : value.getBytes(UTF_8);
      part.add(text == null ? TextPart.NULL : texts.intern(text, 0, text.length));
    }
    return texts
        .column(name, part.finish())
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "column '"
                        + name
                        + "' has more than "
                        + Categories.MAX_DISTINCT
                        + " distinct texts"));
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
