package io.ghist.testing;

import io.ghist.GHist;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Small inputs that many tests share. */
public final class Samples {
  private Samples() {}

  /** Returns 0 to {@code count - 1}. */
  public static double[] upTo(int count) {
    return IntStream.range(0, count).asDoubleStream().toArray();
  }

  /** Returns a table of one column, "x". */
  public static Table x(double... values) {
    return Table.of(Column.of("x", values));
  }

  /** Returns a column with nulls of each type, named after it, then "y" with nulls and "w". */
  public static Table everyType(int rows) {
    SplittableRandom random = new SplittableRandom(rows);
    List<Column> columns = new ArrayList<>();
    for (ColumnType type : ColumnType.values()) {
      columns.add(Columns.random(type.toString(), type, Shape.NORMAL, rows, 0.1, random));
    }
    columns.add(Columns.random("y", ColumnType.FLOAT32, Shape.NORMAL, rows, 0.1, random));
    columns.add(Column.of("w", random.ints(rows, 1, 5).toArray()));
    return Table.of(columns);
  }

  /** Returns the settings that go with {@link #everyType}. */
  public static GHist.Builder labelled(TestDevices device) {
    return device.builder().label("y").weight("w");
  }
}
