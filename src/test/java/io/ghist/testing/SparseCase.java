package io.ghist.testing;

import io.ghist.data.Absent;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** A random matrix in every sparse form, and as the dense table that it stands for. */
public final class SparseCase {
  public enum Form {
    ORDERED_ROWS,
    SHUFFLED_ROWS,
    TRIPLES
  }

  private record Entry(int row, int column) {}

  private final int rows;
  private final ColumnType type;
  private final List<HostColumn> values = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();

  /** Columns range from empty to full, and some rows are empty. */
  public SparseCase(int rows, int columns, ColumnType type, RandomGenerator random) {
    this.rows = rows;
    this.type = type;
    double[] densities = {0, 0.001, 0.02, 0.02, 0.3, 0.7, 1};
    double[] density = new double[columns];
    for (int column = 0; column < columns; column++) {
      Shape shape = List.of(Shape.values()).get(random.nextInt(Shape.values().length));
      values.add(Columns.random(Integer.toString(column), type, shape, rows, 0, random));
      density[column] = densities[random.nextInt(densities.length)];
    }
    double emptyRows = random.nextBoolean() ? 0 : 0.1;
    for (int row = 0; row < rows; row++) {
      boolean empty = random.nextDouble() < emptyRows;
      for (int column = 0; !empty && column < columns; column++) {
        if (random.nextDouble() < density[column]) {
          entries.add(new Entry(row, column));
        }
      }
    }
  }

  public SparseMatrix matrix(Form form) {
    List<Entry> order = new ArrayList<>(entries);
    if (form != Form.ORDERED_ROWS) {
      Collections.shuffle(order, new Random(1));
    }
    if (form == Form.SHUFFLED_ROWS) {
      order.sort(Comparator.comparingInt(Entry::row));
    }
    int size = type.bytes();
    MemorySegment stored = MemorySegment.ofArray(new byte[order.size() * size]);
    long[] pointers = new long[rows + 1];
    for (int i = 0; i < order.size(); i++) {
      copy(order.get(i), stored, i);
      pointers[order.get(i).row + 1]++;
    }
    Arrays.parallelPrefix(pointers, Long::sum);
    MemorySegment indices = MemorySegment.ofArray(order.stream().mapToInt(Entry::column).toArray());
    MemorySegment rowIndices = MemorySegment.ofArray(order.stream().mapToInt(Entry::row).toArray());
    return form == Form.TRIPLES
        ? SparseMatrix.coo(rows, values.size(), rowIndices, indices, type, stored)
        : SparseMatrix.csr(values.size(), MemorySegment.ofArray(pointers), indices, type, stored);
  }

  /** Returns every cell, with 0 or null where there is no entry. */
  public List<Column> dense(Absent absent) {
    List<HostColumn.Chunk> chunks = new ArrayList<>();
    byte[][] present = new byte[values.size()][Math.ceilDiv(rows, 8)];
    for (byte[] bitmap : present) {
      MemorySegment validity = absent == Absent.ZERO ? null : MemorySegment.ofArray(bitmap);
      chunks.add(new HostColumn.Chunk(rows, MemorySegment.ofArray(new long[rows]), validity));
    }
    for (Entry entry : entries) {
      copy(entry, chunks.get(entry.column).values(), entry.row);
      present[entry.column][entry.row / 8] |= (byte) (1 << (entry.row % 8));
    }
    return IntStream.range(0, chunks.size())
        .<Column>mapToObj(c -> new HostColumn(values.get(c).name(), type, List.of(chunks.get(c))))
        .toList();
  }

  private void copy(Entry entry, MemorySegment target, long position) {
    int size = type.bytes();
    values.get(entry.column).copyValues(entry.row, 1, target.asSlice(position * size, size));
  }
}
