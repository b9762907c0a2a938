package io.ghist.data;

import io.ghist.support.Internal;
import io.ghist.support.Job;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Columns of equal length, perhaps with a sparse matrix: the form that every input takes. A table
 * is a view, so its memory must stay as it is while a build reads it.
 */
public final class Table {
  /**
   * A column that ghist cannot read, which is an error unless it is left out.
   *
   * @param problem the whole message, where the type is not what is wrong
   */
  @Internal
  public record Unreadable(String name, String type, @Nullable String problem) {
    /** A column of a type that cannot be a feature. */
    public Unreadable(String name, String type) {
      this(name, type, null);
    }
  }

  /**
   * Sparse features. They are read only if they are used, and then they are the only features.
   *
   * @param name what leaves them all out, such as the name of an Arrow map column
   */
  @Internal
  public record Sparse(String name, long rows, Supplier<SparseMatrix> matrix) {}

  /**
   * The columns that a file's format marks as no features.
   *
   * @param rowNames columns that only name the rows, such as the index of a pandas frame
   */
  @Internal
  public record Marks(@Nullable String label, @Nullable String group, List<String> rowNames) {
    public static final Marks NONE = new Marks(null, null);

    public Marks(@Nullable String label, @Nullable String group) {
      this(label, group, List.of());
    }
  }

  /** A matrix in the caller's memory, which unlike that of a file costs nothing to get. */
  private record Given(SparseMatrix get) implements Supplier<SparseMatrix> {}

  /** Few enough rows that they stay in the cache while each column takes its element. */
  private static final int TRANSPOSED_ROWS = 256;

  /** Fewer cells than this are not worth waking a thread for. */
  private static final int TASK_CELLS = 1 << 16;

  private final String source;
  private final List<Column> columns;
  private final List<Unreadable> unreadable;
  private final List<Sparse> sparse;
  private final Marks marks;
  private final Runnable changeCheck;

  /** Makes a dense table that messages call {@code source}. */
  @Internal
  public Table(String source, List<? extends Column> columns, List<Unreadable> unreadable) {
    this(source, columns, unreadable, List.of(), Marks.NONE);
  }

  /** Makes a table that messages call {@code source}. */
  @Internal
  public Table(
      String source,
      List<? extends Column> columns,
      List<Unreadable> unreadable,
      List<Sparse> sparse,
      Marks marks) {
    this(source, columns, unreadable, sparse, marks, () -> {});
  }

  private Table(
      String source,
      List<? extends Column> columns,
      List<Unreadable> unreadable,
      List<Sparse> sparse,
      Marks marks,
      Runnable changeCheck) {
    this.changeCheck = changeCheck;
    this.source = source;
    this.columns = List.copyOf(columns);
    this.unreadable = List.copyOf(unreadable);
    this.sparse = List.copyOf(sparse);
    this.marks = marks;
    for (Column column : columns) {
      if (column.rows() != rows()) {
        String first = sparse.isEmpty() ? columns.getFirst().name() : sparse.getFirst().name;
        throw new IllegalArgumentException(
            "column '%s' has %d rows, but '%s' has %d"
                .formatted(column.name(), column.rows(), first, rows()));
      }
    }
  }

  /** Makes a table of sparse features and the columns for its label, weight and group. */
  public static Table of(SparseMatrix features, Column... columns) {
    List<Sparse> sparse = List.of(new Sparse("features", features.rows(), new Given(features)));
    return new Table("the table", List.of(columns), List.of(), sparse, Marks.NONE);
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
    job.forEachInBatches(
        width, 1 + TASK_CELLS / (1 + rows.length), at -> arrays[at] = newArray.apply(rows.length));
    job.forEachInBatches(
        Math.ceilDiv(rows.length, TRANSPOSED_ROWS),
        1 + TASK_CELLS / TRANSPOSED_ROWS / (1 + width),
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

  /** Returns this table with what {@link #checkUnchanged} runs. */
  @Internal
  public Table checkedBy(Runnable changeCheck) {
    return new Table(source, columns, unreadable, sparse, marks, changeCheck);
  }

  /**
   * Checks that no file behind this table has been written to since it was opened. Any failure of a
   * build may be due to that, and so may a wrong result.
   *
   * @throws io.ghist.support.GHistException naming the file
   */
  @Internal
  public void checkUnchanged() {
    changeCheck.run();
  }

  /** Returns whether some of the memory belongs to an arena that only one thread may use. */
  @Internal
  public boolean isConfined() {
    for (Column column : columns) {
      if (column instanceof HostColumn host && host.isConfined()) {
        return true;
      }
    }
    return !sparse.isEmpty()
        && sparse.getFirst().matrix instanceof Given given
        && given.get.isConfined();
  }

  /** Returns the number of rows. */
  public long rows() {
    if (!sparse.isEmpty()) {
      return sparse.getFirst().rows;
    }
    return columns.isEmpty() ? 0 : columns.getFirst().rows();
  }

  /** Returns the dense columns. */
  public List<Column> columns() {
    return columns;
  }

  /** Returns the names of all columns, readable or not. */
  @Internal
  public Stream<String> names() {
    return Stream.of(
            columns.stream().map(Column::name),
            sparse.stream().map(Sparse::name),
            unreadable.stream().map(Unreadable::name))
        .flatMap(names -> names);
  }

  @Internal
  public List<Sparse> sparse() {
    return sparse;
  }

  @Internal
  public Marks marks() {
    return marks;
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
