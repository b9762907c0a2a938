package io.ghist.parts;

import io.ghist.data.ColumnType;
import io.ghist.data.Unit;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns that all parts have.
 *
 * @param vector the name of the column of float64 vectors that holds the features, if there is one
 */
public record Heading(List<Field> fields, @Nullable String vector) implements Serializable {
  /** The most elements of a vector. Each takes memory in every batch, whether it is used or not. */
  public static final int MAX_WIDTH = 1 << 21;

  /** A column of numbers, or of texts that its numbers stand for. */
  public record Field(String name, ColumnType type, Unit unit, boolean text)
      implements Serializable {
    public static Field numbers(String name, ColumnType type, Unit unit) {
      return new Field(name, type, unit, false);
    }

    public static Field texts(String name) {
      return new Field(name, ColumnType.INT32, Unit.NONE, true);
    }
  }

  int indexOf(String name) {
    return fields.stream().map(Field::name).toList().indexOf(name);
  }
}
