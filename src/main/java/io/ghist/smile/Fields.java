package io.ghist.smile;

import java.util.List;
import smile.data.DataFrame;
import smile.data.Row;
import smile.data.Tuple;
import smile.data.type.StructField;
import smile.data.type.StructType;
import smile.data.vector.ValueVector;

/**
 * Takes a frame's fields from its vectors, as a copy. Its own schema changes in place when it gains
 * a column, and keeps the old type and scale when {@code DataFrame.set} replaces one.
 */
final class Fields {
  private Fields() {}

  static List<StructField> of(DataFrame frame) {
    return frame.columns().stream().map(ValueVector::field).toList();
  }

  static List<StructField> of(Tuple tuple) {
    return tuple instanceof Row row ? of(row.df()) : List.copyOf(tuple.schema().fields());
  }

  static StructType schema(DataFrame frame) {
    return new StructType(of(frame));
  }
}
