package io.ghist.testing;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Writes and reads tables with Arrow's own library, which ghist's files must agree with. */
public final class ArrowData {
  private ArrowData() {}

  /** Copies the first batch of a table. */
  public static VectorSchemaRoot batch(Table table, BufferAllocator allocator) {
    List<Field> fields =
        table.columns().stream()
            .map(column -> Field.nullable(column.name(), arrowType(column.type())))
            .toList();
    VectorSchemaRoot batch = VectorSchemaRoot.create(new Schema(fields), allocator);
    fill(batch, table, 0);
    return batch;
  }

  /** Writes an IPC file, or a stream if the name ends in .stream, with a batch per chunk. */
  public static Path write(Table table, Path path) throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot batch = batch(table, allocator);
        OutputStream out = Files.newOutputStream(path);
        ArrowWriter writer =
            isStream(path)
                ? new ArrowStreamWriter(batch, null, out)
                : new ArrowFileWriter(batch, null, Channels.newChannel(out))) {
      for (int i = 0; i < ((HostColumn) table.columns().getFirst()).chunks().size(); i++) {
        fill(batch, table, i);
        writer.writeBatch();
      }
    }
    return path;
  }

  /** Opens an IPC file, or a stream if the name ends in .stream. */
  public static ArrowReader reader(Path path, BufferAllocator allocator) throws IOException {
    return isStream(path)
        ? new ArrowStreamReader(Files.newInputStream(path), allocator)
        : new ArrowFileReader(FileChannel.open(path), allocator);
  }

  /** A column as Arrow's reader gives it, with a null for each null. */
  public record Values(Field field, List<Object> cells) {
    /** Returns whether the cells are integers or floats. */
  }

  /** Reads all batches. Numbers become Doubles, and the elements of a list follow one another. */
  public static List<Values> read(Path path) throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader reader = reader(path, allocator)) {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      List<Values> columns =
          batch.getSchema().getFields().stream()
              .map(field -> new Values(field, new ArrayList<>()))
              .toList();
      while (reader.loadNextBatch()) {
        for (int i = 0; i < columns.size(); i++) {
          FieldVector vector =
              batch.getVector(i) instanceof FixedSizeListVector list
                  ? list.getDataVector()
                  : batch.getVector(i);
          for (int row = 0; row < vector.getValueCount(); row++) {
            columns.get(i).cells.add(cell(vector, row));
          }
        }
      }
      return columns;
    }
  }

  /** Returns a column's cells as {@link #read} gives them, but with null for NaN too. */
  public static List<Object> cells(HostColumn column) {
    return LongStream.range(0, column.rows())
        .mapToDouble(column::getDouble)
        .<Object>mapToObj(value -> Double.isNaN(value) ? null : value)
        .toList();
  }

  private static Object cell(FieldVector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    return switch (vector) {
      case UInt8Vector unsigned -> unsigned.getObjectNoOverflow(row).doubleValue();
      case BaseIntVector integers -> (double) integers.getValueAsLong(row);
      case FloatingPointVector floats -> floats.getValueAsDouble(row);
      default -> "no number";
    };
  }

  private static boolean isStream(Path path) {
    return path.toString().endsWith(".stream");
  }

  private static void fill(VectorSchemaRoot batch, Table table, int position) {
    int rows = 0;
    for (int i = 0; i < table.columns().size(); i++) {
      HostColumn column = (HostColumn) table.columns().get(i);
      HostColumn.Chunk chunk = column.chunks().get(position);
      rows = (int) chunk.rows();
      BaseFixedWidthVector vector = (BaseFixedWidthVector) batch.getVector(i);
      vector.allocateNew(rows);
      byte[] values =
          chunk.values().asSlice(0, chunk.rows() * column.type().bytes()).toArray(JAVA_BYTE);
      vector.getDataBuffer().setBytes(0, values);
      if (chunk.validity() == null) {
        vector.getValidityBuffer().setOne(0L, Math.ceilDiv(chunk.rows(), 8));
      } else {
        vector.getValidityBuffer().setBytes(0, chunk.validity().toArray(JAVA_BYTE));
      }
    }
    batch.setRowCount(rows);
  }

  private static ArrowType arrowType(ColumnType type) {
    return switch (type) {
      case INT8, INT16, INT32, INT64 -> new ArrowType.Int(8 * type.bytes(), true);
      case UINT8, UINT16, UINT32, UINT64 -> new ArrowType.Int(8 * type.bytes(), false);
      case FLOAT16 -> new ArrowType.FloatingPoint(FloatingPointPrecision.HALF);
      case FLOAT32 -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case FLOAT64 -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
    };
  }
}
