package io.ghist.data;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.support.Internal;
import io.ghist.support.NativeMemory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.function.IntFunction;

/**
 * Features as a list of entries, in compressed rows (CSR) or as triples (COO). It is a view, so its
 * memory must stay as it is while a build reads it. Column c is the feature named "c".
 *
 * <p>The entries of a row, and triples, may come in any order. NaN is missing. An index out of
 * range or a cell with two entries fails the build with a message that names the cell.
 */
public final class SparseMatrix {
  /** Every column takes memory, so a matrix may have this many, and 16 for each entry. */
  private static final long FREE_COLUMNS = 1 << 21;

  private static final long COLUMNS_PER_ENTRY = 16;
  private static final int CHECKED_ROWS = 1 << 12;

  /** Which row each entry is in. */
  @Internal
  public sealed interface Rows {
    long count();
  }

  /** Row r has the entries from int64 number r up to number r + 1. */
  @Internal
  public record Pointers(MemorySegment pointers) implements Rows {
    @Override
    public long count() {
      return pointers.byteSize() / Long.BYTES - 1;
    }

    public long start(long row) {
      return pointers.getAtIndex(JAVA_LONG_UNALIGNED, row);
    }

    /** Reads the starts of {@code count} rows, the end counting as one, from a row on. */
    public void readStarts(long row, int count, long[] starts) {
      MemorySegment.copy(pointers, JAVA_LONG_UNALIGNED, row * Long.BYTES, starts, 0, count);
    }

    /** Returns the first of the rows {@code from} up to {@code to} that ends before it starts. */
    public OptionalLong firstBackwards(long from, long to) {
      long[] starts = new long[(int) Math.min(to - from, CHECKED_ROWS) + 1];
      for (long first = from; first < to; first += CHECKED_ROWS) {
        int count = (int) Math.min(to - first, CHECKED_ROWS);
        readStarts(first, count + 1, starts);
        for (int i = 0; i < count; i++) {
          if (starts[i] > starts[i + 1]) {
            return OptionalLong.of(first + i);
          }
        }
      }
      return OptionalLong.empty();
    }

    /** Returns the first row that starts at or after an entry, or {@link #count} if none does. */
    public long firstRowFrom(long entry) {
      long low = 0;
      for (long high = count(); low < high; ) {
        long middle = (low + high) >>> 1;
        if (start(middle) < entry) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }
  }

  /** One int32 per entry. */
  @Internal
  public record Indices(MemorySegment indices, long count) implements Rows {}

  /**
   * How messages and cuts refer to a matrix and its parts.
   *
   * @param firstRow the number that the source gives its first row
   */
  @Internal
  public record Naming(String source, long firstRow, IntFunction<String> column) {}

  private static final Naming ARRAYS = new Naming("the matrix", 0, Integer::toString);

  private final Rows rows;
  private final int columns;
  private final MemorySegment indices;
  private final ColumnType type;
  private final MemorySegment values;
  private final Naming naming;

  /** Takes one int32 column index and one value of 4 or 8 bytes per entry. */
  @Internal
  public SparseMatrix(
      Rows rows,
      int columns,
      MemorySegment indices,
      ColumnType type,
      MemorySegment values,
      Naming naming) {
    this.rows = rows;
    this.columns = columns;
    this.indices = indices;
    this.type = type;
    this.values = values;
    this.naming = naming;
    long entries = entries();
    require(type.bytes() >= Integer.BYTES, "sparse values need 32 or 64 bits, not " + type);
    require(
        columns >= 0 && rows.count() >= 0, "the numbers of rows and columns cannot be negative");
    require(
        columns <= FREE_COLUMNS + COLUMNS_PER_ENTRY * entries,
        columns
            + " columns are too many for "
            + entries
            + " entries; the limit is "
            + FREE_COLUMNS
            + " and "
            + COLUMNS_PER_ENTRY
            + " per entry, so number just the columns in use");
    require(
        values.byteSize() == entries * type.bytes(),
        "there are "
            + entries
            + " column indices but "
            + values.byteSize() / type.bytes()
            + " values");
    switch (rows) {
      case Pointers pointers -> check(pointers, entries);
      case Indices each ->
          require(
              each.indices.byteSize() == indices.byteSize(),
              "there are "
                  + entries
                  + " column indices but "
                  + each.indices.byteSize() / Integer.BYTES
                  + " row indices");
    }
  }

  /** Wraps CSR arrays: row r has the entries from {@code rowPointers[r]} up to the next pointer. */
  public static SparseMatrix csr(int columns, long[] rowPointers, int[] indices, float[] values) {
    return csr(
        columns,
        MemorySegment.ofArray(rowPointers),
        MemorySegment.ofArray(indices),
        ColumnType.FLOAT32,
        MemorySegment.ofArray(values));
  }

  /** As {@link #csr(int, long[], int[], float[])}. */
  public static SparseMatrix csr(int columns, long[] rowPointers, int[] indices, double[] values) {
    return csr(
        columns,
        MemorySegment.ofArray(rowPointers),
        MemorySegment.ofArray(indices),
        ColumnType.FLOAT64,
        MemorySegment.ofArray(values));
  }

  /** As {@link #csr(int, long[], int[], float[])}. */
  public static SparseMatrix csr(int columns, int[] rowPointers, int[] indices, float[] values) {
    return csr(columns, Arrays.stream(rowPointers).asLongStream().toArray(), indices, values);
  }

  /** As {@link #csr(int, long[], int[], float[])}. */
  public static SparseMatrix csr(int columns, int[] rowPointers, int[] indices, double[] values) {
    return csr(columns, Arrays.stream(rowPointers).asLongStream().toArray(), indices, values);
  }

  /** Wraps CSR memory: int64 row pointers, int32 column indices, and values of 32 or 64 bits. */
  public static SparseMatrix csr(
      int columns,
      MemorySegment rowPointers,
      MemorySegment indices,
      ColumnType type,
      MemorySegment values) {
    require(rowPointers.byteSize() > 0, "there must be one more row pointer than there are rows");
    return new SparseMatrix(new Pointers(rowPointers), columns, indices, type, values, ARRAYS);
  }

  /** Wraps COO arrays: entry i lies in row {@code rowIndices[i]} and column {@code indices[i]}. */
  public static SparseMatrix coo(
      int rows, int columns, int[] rowIndices, int[] indices, float[] values) {
    return coo(
        rows,
        columns,
        MemorySegment.ofArray(rowIndices),
        MemorySegment.ofArray(indices),
        ColumnType.FLOAT32,
        MemorySegment.ofArray(values));
  }

  /** As {@link #coo(int, int, int[], int[], float[])}. */
  public static SparseMatrix coo(
      int rows, int columns, int[] rowIndices, int[] indices, double[] values) {
    return coo(
        rows,
        columns,
        MemorySegment.ofArray(rowIndices),
        MemorySegment.ofArray(indices),
        ColumnType.FLOAT64,
        MemorySegment.ofArray(values));
  }

  /** Wraps COO memory: int32 row and column indices, and values of 32 or 64 bits. */
  public static SparseMatrix coo(
      int rows,
      int columns,
      MemorySegment rowIndices,
      MemorySegment indices,
      ColumnType type,
      MemorySegment values) {
    return new SparseMatrix(new Indices(rowIndices, rows), columns, indices, type, values, ARRAYS);
  }

  boolean isConfined() {
    MemorySegment ofRows = rows instanceof Indices each ? each.indices : ((Pointers) rows).pointers;
    return NativeMemory.isConfined(ofRows)
        || NativeMemory.isConfined(indices)
        || NativeMemory.isConfined(values);
  }

  /** Returns the number of rows. */
  public long rows() {
    return rows.count();
  }

  /** Returns the number of columns. */
  public int columns() {
    return columns;
  }

  /** Returns the number of entries. */
  public long entries() {
    return indices.byteSize() / Integer.BYTES;
  }

  /** Returns the size of the three arrays. */
  public long byteSize() {
    MemorySegment ofRows =
        switch (rows) {
          case Pointers each -> each.pointers;
          case Indices each -> each.indices;
        };
    return ofRows.byteSize() + indices.byteSize() + values.byteSize();
  }

  /** Returns how the values are stored. */
  public ColumnType type() {
    return type;
  }

  /** Returns the name of a column's feature. */
  public String name(int column) {
    return naming.column.apply(column);
  }

  @Internal
  public Rows rowsOfEntries() {
    return rows;
  }

  /** Returns each entry's column, as an int32 that may be out of range. */
  @Internal
  public MemorySegment indices() {
    return indices;
  }

  @Internal
  public MemorySegment values() {
    return values;
  }

  @Internal
  public Naming naming() {
    return naming;
  }

  private static void check(Pointers rows, long entries) {
    require(rows.start(0) == 0, "the first row pointer must be 0, not " + rows.start(0));
    OptionalLong backwards = rows.firstBackwards(0, rows.count());
    if (backwards.isPresent()) {
      long row = backwards.getAsLong();
      throw new IllegalArgumentException(
          "row %d runs backwards, from entry %d to %d"
              .formatted(row, rows.start(row), rows.start(row + 1)));
    }
    long end = rows.start(rows.count());
    require(
        end == entries,
        "the last row pointer is " + end + ", but there are " + entries + " entries");
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalArgumentException(problem);
    }
  }
}
