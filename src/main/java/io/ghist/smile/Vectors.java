package io.ghist.smile;

import io.ghist.data.Categories;
import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.data.Unit;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import smile.data.measure.CategoricalMeasure;
import smile.data.measure.OrdinalScale;
import smile.data.type.DataType;
import smile.data.type.StructField;
import smile.data.vector.NullablePrimitiveVector;
import smile.data.vector.ObjectVector;
import smile.data.vector.ValueVector;

/**
 * Turns Smile's vectors into columns. No vector gives its array away, so each is copied once,
 * through the getter of its own primitive type.
 */
final class Vectors {
  /** Fewer cells than this are not worth waking a thread for. */
  static final int TASK_CELLS = 1 << 16;

  private Vectors() {}

  /** Makes a table in which a vector that cannot be read is an error only if it is used. */
  static Table table(List<ValueVector> vectors, @Nullable String label) {
    @Nullable Column[] columns = new Column[vectors.size()];
    @Nullable String[] problems = new String[vectors.size()];
    int rows = vectors.isEmpty() ? 0 : vectors.getFirst().size();
    Job.quiet()
        .forEachInBatches(
            vectors.size(),
            1 + TASK_CELLS / (1 + rows),
            at -> {
              try {
                columns[at] = column(vectors.get(at));
              } catch (GHistException | IllegalArgumentException e) {
                problems[at] = e.getMessage();
              }
            });
    List<Column> readable = new ArrayList<>();
    List<Table.Unreadable> unreadable = new ArrayList<>();
    for (int at = 0; at < columns.length; at++) {
      Column column = columns[at];
      ValueVector vector = vectors.get(at);
      if (column != null) {
        readable.add(column);
      } else {
        unreadable.add(new Table.Unreadable(vector.name(), vector.dtype().name(), problems[at]));
      }
    }
    return new Table("the frame", readable, unreadable, List.of(), new Table.Marks(label, null));
  }

  /** Wraps values that are objects already, of any field. */
  static ValueVector boxed(StructField field, @Nullable Object[] values) {
    return new ObjectVector<>(field, values);
  }

  static HostColumn column(ValueVector vector) {
    String name = vector.name();
    DataType type = vector.dtype();
    if (type.isString() || type.isChar()) {
      return Column.of(name, texts(vector));
    }
    BitSet nulls = nulls(vector);
    HostColumn values;
    if (vector.measure() instanceof CategoricalMeasure scale) {
      values = levels(vector, scale, nulls);
    } else if (type.isFloat()) {
      values = Column.of(name, floats(vector, nulls));
    } else if (type.isDouble() || type.isDecimal()) {
      values = Column.of(name, doubles(vector, nulls));
    } else if (type.isLong()) {
      values = Column.of(name, longs(vector, nulls));
    } else if (type.isInt() || type.isShort() || type.isByte()) {
      values = Column.of(name, ints(vector, nulls));
    } else if (type.isBoolean()) {
      values = Column.of(name, booleans(vector, nulls)).meaning(Unit.BOOLEAN);
    } else if (Times.unit(type) != Unit.NONE) {
      values = Column.of(name, times(vector, nulls)).meaning(Times.unit(type));
    } else {
      throw new GHistException(
          "column '%s' is of type %s, which ghist cannot bin; leave it out"
              .formatted(name, type.name()));
    }
    return nulls.isEmpty() ? values : withNulls(values, nulls);
  }

  static GHistException unusable(String column, Object value, String why) {
    return new GHistException("column '%s' holds %s, %s".formatted(column, value, why));
  }

  private static BitSet nulls(ValueVector vector) {
    if (vector instanceof NullablePrimitiveVector nullable) {
      return nullable.getNullMask().get(0, vector.size());
    }
    BitSet nulls = new BitSet();
    if (vector.isNullable()) {
      IntStream.range(0, vector.size()).filter(vector::isNullAt).forEach(nulls::set);
    }
    return nulls;
  }

  private static HostColumn withNulls(HostColumn column, BitSet nulls) {
    long[] words = Arrays.copyOf(nulls.toLongArray(), (int) Math.ceilDiv(column.rows(), Long.SIZE));
    Arrays.setAll(words, word -> ~words[word]);
    HostColumn.Chunk chunk =
        new HostColumn.Chunk(
            column.rows(), column.chunks().getFirst().values(), MemorySegment.ofArray(words));
    return new HostColumn(column.name(), column.type(), List.of(chunk)).meaning(column.meaning());
  }

  /**
   * Adds to the nulls the codes that have no level, such as a null text's in
   * StringVector.factorize.
   */
  private static HostColumn levels(ValueVector vector, CategoricalMeasure scale, BitSet nulls) {
    int[] known = Arrays.stream(scale.values()).sorted().toArray();
    boolean fromZero = Arrays.equals(known, IntStream.range(0, known.length).toArray());
    int[] codes = ints(vector, nulls);
    for (int row = 0; row < codes.length; row++) {
      int position = fromZero ? codes[row] : Arrays.binarySearch(known, codes[row]);
      if (position < 0 || position >= known.length) {
        nulls.set(row);
        position = 0;
      }
      codes[row] = position;
    }
    List<String> texts = Arrays.stream(known).mapToObj(scale::level).toList();
    return Column.of(vector.name(), codes)
        .meaning(new Categories(texts, scale instanceof OrdinalScale));
  }

  private static @Nullable String[] texts(ValueVector vector) {
    @Nullable String[] values = new String[vector.size()];
    for (int row = 0; row < values.length; row++) {
      values[row] = vector.isNullAt(row) ? null : vector.get(row).toString();
    }
    return values;
  }

  private static float[] floats(ValueVector vector, BitSet nulls) {
    float[] values = new float[vector.size()];
    for (int row = 0; row < values.length; row++) {
      values[row] = nulls.get(row) ? 0 : vector.getFloat(row);
    }
    return values;
  }

  private static double[] doubles(ValueVector vector, BitSet nulls) {
    double[] values = new double[vector.size()];
    for (int row = 0; row < values.length; row++) {
      values[row] = nulls.get(row) ? 0 : vector.getDouble(row);
    }
    return values;
  }

  private static long[] longs(ValueVector vector, BitSet nulls) {
    long[] values = new long[vector.size()];
    for (int row = 0; row < values.length; row++) {
      values[row] = nulls.get(row) ? 0 : vector.getLong(row);
    }
    return values;
  }

  private static int[] ints(ValueVector vector, BitSet nulls) {
    int[] values = new int[vector.size()];
    for (int row = 0; row < values.length; row++) {
      values[row] = nulls.get(row) ? 0 : vector.getInt(row);
    }
    return values;
  }

  private static byte[] booleans(ValueVector vector, BitSet nulls) {
    byte[] values = new byte[vector.size()];
    for (int row = 0; row < values.length; row++) {
      values[row] = (byte) (!nulls.get(row) && vector.getBoolean(row) ? 1 : 0);
    }
    return values;
  }

  private static long[] times(ValueVector vector, BitSet nulls) {
    long[] values = new long[vector.size()];
    for (int row = 0; row < values.length; row++) {
      values[row] = nulls.get(row) ? 0 : Times.steps(vector.name(), vector.get(row));
    }
    return values;
  }
}
