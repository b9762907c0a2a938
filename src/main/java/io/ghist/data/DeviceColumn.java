package io.ghist.data;

import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A column that already lies on a device. The features of one table share one buffer.
 *
 * @param name the column's name
 * @param type how the values are stored
 * @param rows the number of values
 * @param buffer the memory that holds the column
 * @param valuesOffset where the values start, in bytes: a multiple of their size
 * @param validityOffset where an Arrow validity bitmap starts, in bytes, or {@link #NO_NULLS}
 * @param meaning what the numbers stand for
 */
public record DeviceColumn(
    String name,
    ColumnType type,
    long rows,
    DeviceBuffer buffer,
    long valuesOffset,
    long validityOffset,
    Meaning meaning)
    implements Column {
  /** The validity offset of a column without a bitmap. */
  public static final long NO_NULLS = -1;

  /** Checks that the column lies inside its buffer. */
  public DeviceColumn {
    long size = buffer.byteSize();
    boolean valuesFit =
        rows >= 0 && valuesOffset >= 0 && rows <= (size - valuesOffset) / type.bytes();
    boolean validityFits =
        validityOffset == NO_NULLS
            || (validityOffset >= 0 && Math.ceilDiv(rows, 8) <= size - validityOffset);
    if (!valuesFit || !validityFits || valuesOffset % type.bytes() != 0) {
      throw new IllegalArgumentException(
          "column '%s' must lie inside its buffer of %d bytes, at a multiple of %d"
              .formatted(name, size, type.bytes()));
    }
  }

  /** Describes a column of plain numbers. */
  public DeviceColumn(
      String name,
      ColumnType type,
      long rows,
      DeviceBuffer buffer,
      long valuesOffset,
      long validityOffset) {
    this(name, type, rows, buffer, valuesOffset, validityOffset, Unit.NONE);
  }

  /** Copies the column to host memory that lives until {@code arena} closes. */
  public HostColumn download(Arena arena) {
    MemorySegment values = NativeMemory.allocate(arena, rows * type.bytes());
    buffer.read(valuesOffset, values);
    MemorySegment validity = null;
    if (validityOffset != NO_NULLS) {
      validity = arena.allocate(Math.ceilDiv(rows, 8));
      buffer.read(validityOffset, validity);
    }
    return new HostColumn(name, type, List.of(new HostColumn.Chunk(rows, values, validity)))
        .meaning(meaning);
  }
}
