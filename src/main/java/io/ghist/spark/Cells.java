package io.ghist.spark;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Float.floatToRawIntBits;

import io.ghist.data.ColumnType;
import io.ghist.data.Unit;
import io.ghist.parts.Block;
import io.ghist.parts.BlockWriter;
import io.ghist.parts.Heading.Field;
import io.ghist.support.GHistException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Copies the cells of Spark's rows into blocks, in the types that a Parquet file gives them. */
final class Cells {
  /** How Spark holds a value. */
  private enum Form {
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    TEXT
  }

  private final List<Inputs.Source> columns;
  private final int[] ordinals;
  private final int firstField;
  private final Form[] forms;
  private final BlockWriter writer;

  /** Takes rows that hold the columns at the positions {@code selected} of the dataset. */
  Cells(Inputs inputs, List<Integer> selected) {
    columns = inputs.columns();
    ordinals = inputs.positions().stream().mapToInt(selected::indexOf).toArray();
    firstField = inputs.isVector() ? 1 : 0;
    forms = columns.stream().skip(firstField).map(Cells::form).toArray(Form[]::new);
    writer = new BlockWriter(inputs.heading());
  }

  static Field field(Inputs.Source column) {
    String name = column.name();
    return switch (column.type()) {
      case BooleanType _ -> Field.numbers(name, ColumnType.UINT8, Unit.BOOLEAN);
      case ByteType _ -> Field.numbers(name, ColumnType.INT8, Unit.NONE);
      case ShortType _ -> Field.numbers(name, ColumnType.INT16, Unit.NONE);
      case IntegerType _ -> Field.numbers(name, ColumnType.INT32, Unit.NONE);
      case LongType _ -> Field.numbers(name, ColumnType.INT64, Unit.NONE);
      case FloatType _ -> Field.numbers(name, ColumnType.FLOAT32, Unit.NONE);
      case DoubleType _, DecimalType _ -> Field.numbers(name, ColumnType.FLOAT64, Unit.NONE);
      case DateType _ -> Field.numbers(name, ColumnType.INT32, Unit.DATE);
      case TimestampType _, TimestampNTZType _ ->
          Field.numbers(name, ColumnType.INT64, Unit.TIMESTAMP_US);
      case StringType _ -> Field.texts(name);
      default ->
          throw new IllegalArgumentException(
              "column '%s' is %s, but ghist takes numbers, booleans, dates, timestamps, strings and ml.linalg vectors"
                  .formatted(name, column.type().simpleString()));
    };
  }

  void add(InternalRow row) {
    if (firstField > 0) {
      addVector(row);
    }
    for (int field = 0; field < forms.length; field++) {
      put(field, 0, row, ordinals[firstField + field], forms[field]);
    }
    writer.endRows(1);
  }

  /**
   * Adds a batch's rows from one on, a column at a time, and returns the first that does not fit.
   */
  int add(ColumnarBatch batch, int from) {
    int count = Math.min(writer.room(), batch.numRows() - from);
    for (int field = 0; field < forms.length; field++) {
      addColumn(field, batch, from, count);
    }
    writer.endRows(count);
    return from + count;
  }

  /** Returns whether the rows must be taken before another is added. */
  boolean isFull() {
    return writer.isFull();
  }

  Block take() {
    return writer.take();
  }

  /** As {@link #take}, for a block that is done with before another row is added. */
  Block lend() {
    return writer.lend();
  }

  private void addColumn(int field, ColumnarBatch batch, int from, int count) {
    int at = ordinals[field];
    Form form = forms[field];
    ColumnVector column = batch.column(at);
    // What a vector gives for a null is undefined, and may be an exception.
    if (!column.hasNull() && putAll(field, column, from, count, form)) {
      return;
    }
    for (int ahead = 0; ahead < count; ahead++) {
      put(field, ahead, batch.getRow(from + ahead), at, form);
    }
  }

  /** Puts numbers of which none is null, and returns false for a form that goes cell by cell. */
  private boolean putAll(int field, ColumnVector column, int from, int count, Form form) {
    MemorySegment values =
        switch (form) {
          case INT -> MemorySegment.ofArray(column.getInts(from, count));
          case LONG -> MemorySegment.ofArray(column.getLongs(from, count));
          case FLOAT -> MemorySegment.ofArray(column.getFloats(from, count));
          case DOUBLE -> MemorySegment.ofArray(column.getDoubles(from, count));
          default -> null;
        };
    if (values != null) {
      writer.putAll(field, values);
    }
    return values != null;
  }

  private void put(int field, int ahead, InternalRow row, int at, Form form) {
    if (row.isNullAt(at)) {
      writer.putNull(field, ahead);
      return;
    }
    switch (form) {
      case BOOLEAN -> writer.putByte(field, ahead, (byte) (row.getBoolean(at) ? 1 : 0));
      case BYTE -> writer.putByte(field, ahead, row.getByte(at));
      case SHORT -> writer.putShort(field, ahead, row.getShort(at));
      case INT -> writer.putInt(field, ahead, row.getInt(at));
      case LONG -> writer.putLong(field, ahead, row.getLong(at));
      case FLOAT -> writer.putInt(field, ahead, floatToRawIntBits(row.getFloat(at)));
      case DOUBLE -> writer.putLong(field, ahead, doubleToRawLongBits(row.getDouble(at)));
      case DECIMAL -> writer.putLong(field, ahead, doubleToRawLongBits(decimal(row, field, at)));
      case TEXT -> writer.putText(field, ahead, row.getUTF8String(at).getBytes());
    }
  }

  private static Form form(Inputs.Source column) {
    Field field = field(column);
    return switch (field.type()) {
      case UINT8 -> Form.BOOLEAN;
      case INT8 -> Form.BYTE;
      case INT16 -> Form.SHORT;
      case INT32 -> field.text() ? Form.TEXT : Form.INT;
      case INT64 -> Form.LONG;
      case FLOAT32 -> Form.FLOAT;
      default -> column.type() instanceof DecimalType ? Form.DECIMAL : Form.DOUBLE;
    };
  }

  private double decimal(InternalRow row, int field, int at) {
    DecimalType type = (DecimalType) columns.get(firstField + field).type();
    return row.getDecimal(at, type.precision(), type.scale()).toJavaBigDecimal().doubleValue();
  }

  private void addVector(InternalRow row) {
    if (row.isNullAt(ordinals[0])) {
      throw new GHistException(
          "column '%s' has a null where a vector should be; drop such rows"
              .formatted(columns.getFirst().name()));
    }
    VectorRows.put(row, ordinals[0], writer);
  }
}
