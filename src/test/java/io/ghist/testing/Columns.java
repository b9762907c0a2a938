package io.ghist.testing;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** Makes columns of any type and batch size. */
public final class Columns {
  private Columns() {}

  /** Integers saturate at 64 bits and wrap below that. Nulls keep a value underneath. */
  public static HostColumn random(
      String name,
      ColumnType type,
      Shape shape,
      int rows,
      double nullShare,
      RandomGenerator random) {
    MemorySegment values = MemorySegment.ofArray(new long[rows]);
    byte[] validity = new byte[Math.ceilDiv(rows, 8)];
    for (int row = 0; row < rows; row++) {
      double value = shape.next(random, row);
      long whole = shape == Shape.TIMESTAMPS ? (long) value + random.nextInt(256) : (long) value;
      switch (type) {
        case INT8, UINT8 -> values.set(JAVA_BYTE, row, (byte) whole);
        case INT16, UINT16 -> values.setAtIndex(JAVA_SHORT, row, (short) whole);
        case INT32 -> values.setAtIndex(JAVA_INT, row, (int) value);
        case UINT32 -> values.setAtIndex(JAVA_INT, row, (int) whole);
        case INT64, UINT64 -> values.setAtIndex(JAVA_LONG, row, whole);
        case FLOAT16 -> values.setAtIndex(JAVA_SHORT, row, Float.floatToFloat16((float) value));
        case FLOAT32 -> values.setAtIndex(JAVA_FLOAT, row, (float) value);
        case FLOAT64 -> values.setAtIndex(JAVA_DOUBLE, row, value);
      }
      validity[row / 8] |= (byte) (random.nextDouble() < nullShare ? 0 : 1 << (row % 8));
    }
    MemorySegment bitmap = nullShare > 0 ? MemorySegment.ofArray(validity) : null;
    return new HostColumn(name, type, List.of(new HostColumn.Chunk(rows, values, bitmap)));
  }

  /** Returns the same table in batches. Its columns must have one chunk each. */
  public static Table inBatches(Table table, int batchRows) {
    return Table.of(
        table.columns().stream().map(column -> inBatches((HostColumn) column, batchRows)).toList());
  }

  private static HostColumn inBatches(HostColumn column, int batchRows) {
    List<HostColumn.Chunk> chunks = new ArrayList<>();
    int size = column.type().bytes();
    for (long from = 0; from < column.rows(); from += batchRows) {
      HostColumn.Chunk whole = column.chunks().getFirst();
      int rows = (int) Math.min(batchRows, column.rows() - from);
      byte[] validity = new byte[Math.ceilDiv(rows, 8)];
      boolean anyNull = false;
      for (int i = 0; whole.validity() != null && i < rows; i++) {
        int bit = (whole.validity().get(JAVA_BYTE, (from + i) / 8) >> ((from + i) % 8)) & 1;
        validity[i / 8] |= (byte) (bit << (i % 8));
        anyNull |= bit == 0;
      }
      MemorySegment values = whole.values().asSlice(from * size, (long) rows * size);
      chunks.add(
          new HostColumn.Chunk(rows, values, anyNull ? MemorySegment.ofArray(validity) : null));
    }
    return new HostColumn(column.name(), column.type(), chunks);
  }
}
