package io.ghist.spark;

import io.ghist.parts.BlockWriter;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;

/** The struct that Spark keeps a vector as, in rows and in Parquet: type, size, indices, values. */
final class VectorRows {
  private static final int FIELDS = 4;
  private static final byte SPARSE = 0;
  private static final byte DENSE = 1;

  private VectorRows() {}

  /** Gives the vector at a position of a row to a writer. */
  static void put(InternalRow row, int ordinal, BlockWriter writer) {
    InternalRow vector = row.getStruct(ordinal, FIELDS);
    double[] values = vector.getArray(3).toDoubleArray();
    if (vector.getByte(0) == DENSE) {
      writer.putVector(values.length, null, values);
    } else {
      writer.putVector(vector.getInt(1), vector.getArray(2).toIntArray(), values);
    }
  }

  static InternalRow dense(double[] values) {
    return new GenericInternalRow(
        new Object[] {DENSE, null, null, UnsafeArrayData.fromPrimitiveArray(values)});
  }

  /** Takes the first {@code count} of some entries. */
  static InternalRow sparse(int size, int[] indices, double[] values, int count) {
    return new GenericInternalRow(
        new Object[] {
          SPARSE,
          size,
          UnsafeArrayData.fromPrimitiveArray(Arrays.copyOf(indices, count)),
          UnsafeArrayData.fromPrimitiveArray(Arrays.copyOf(values, count))
        });
  }
}
