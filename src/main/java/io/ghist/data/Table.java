package io.ghist.data;

import io.ghist.support.Internal;
import io.ghist.support.Job;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Columns of equal length: the form that every dense input takes. A table is a view, so its memory
 * must stay as it is while a build reads it.
 */
public final class Table {
  /** A column that ghist cannot read, which is an error unless it is left out. */
  @Internal
  public record Unreadable(String name, String type) {}

  /** Few enough rows that they stay in the cache while each column takes its element. */
  private static final int TRANSPOSED_ROWS = 256;

  private final String source;
  private final List<Column> columns;
  private final List<Unreadable> unreadable;

  /** Makes a table that messages call {@code source}. */
  @Internal
  public Table(String source, List<? extends Column> columns, List<Unreadable> unreadable) {
    this.source = source;
    this.columns = List.copyOf(columns);
    this.unreadable = List.copyOf(unreadable);
    for (Column column : columns) {
      if (column.rows() != rows()) {
        throw new IllegalArgumentException(
            "column '%s' has %d rows, but '%s' has %d"
                .formatted(column.name(), column.rows(), columns.getFirst().name(), rows()));
      }
    }
  }

  /** Makes a table of the columns, without copying them. */
  public static Table of(List<? extends Column> columns) {
    return new Table("the table", columns, List.of());
  }

  /** Makes a table of the columns, without copying them. */
  public static Table of(Column... columns) {
    return of(List.of(columns));
  }

  /** Copies one array per row into columns named "0", "1" and so on. */
  public static Table copyOfRows(float[][] rows) {
    return transpose(
        rows,
        float[]::new,
        (column, at, from, to) -> {
          for (int row = from; row < to; row++) {
            column[row] = rows[row][at];
          }
        },
        Column::of);
  }

  /** Copies one array per row into columns named "0", "1" and so on. */
  public static Table copyOfRows(double[][] rows) {
    return transpose(
        rows,
        double[]::new,
        (column, at, from, to) -> {
          for (int row = from; row < to; row++) {
            column[row] = rows[row][at];
          }
        },
        Column::of);
  }

  /** Copies element {@code at} of some rows into a column. */
  private interface Filler<A> {
    void fill(A column, int at, int from, int to);
  }

  private static <A> Table transpose(
      A[] rows, IntFunction<A> newArray, Filler<A> filler, BiFunction<String, A, Column> wrap) {
    int width = rows.length == 0 ? 0 : Array.getLength(rows[0]);
    for (int row = 0; row < rows.length; row++) {
      if (Array.getLength(rows[row]) != width) {
        throw new IllegalArgumentException(
            "row %d has %d values, but row 0 has %d"
                .formatted(row, Array.getLength(rows[row]), width));
      }
    }
    Job job = Job.quiet();
    A[] arrays = Arrays.copyOf(rows, width);
    job.forEach(width, at -> arrays[at] = newArray.apply(rows.length));
    job.forEach(
        Math.ceilDiv(rows.length, TRANSPOSED_ROWS),
        block -> {
          int from = block * TRANSPOSED_ROWS;
          int to = from + Math.min(TRANSPOSED_ROWS, rows.length - from);
          for (int at = 0; at < width; at++) {
            filler.fill(arrays[at], at, from, to);
          }
        });
    return of(
        IntStream.range(0, width)
            .mapToObj(at -> wrap.apply(Integer.toString(at), arrays[at]))
            .toList());
  }

  /** Returns the number of rows. */
  public long rows() {
    return columns.isEmpty() ? 0 : columns.getFirst().rows();
  }

  /** Returns the columns. */
  public List<Column> columns() {
    return columns;
  }

  /** Returns the names of all columns, readable or not. */
  @Internal
  public Stream<String> names() {
    return Stream.concat(
        columns.stream().map(Column::name), unreadable.stream().map(Unreadable::name));
  }

  /** Returns what messages call this table, such as the path of its file. */
  @Internal
  public String source() {
    return source;
  }

  /** Returns the columns of the source that are not among {@link #columns}. */
  @Internal
  public List<Unreadable> unreadable() {
    return unreadable;
  }
}
