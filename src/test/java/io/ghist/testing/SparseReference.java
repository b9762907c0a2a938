package io.ghist.testing;

import io.ghist.data.HostColumn;
import io.ghist.data.SparseEntries;
import io.ghist.data.SparseMatrix;
import io.ghist.index.GHistIndexMatrix;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Checks an index of a matrix too large to write out, whose absent entries are 0. */
public final class SparseReference {
  private SparseReference() {}

  /** Gives the reference each column's entries, and one 0 that weighs as much as the absent. */
  public static void check(GHistIndexMatrix index, SparseMatrix matrix, int maxBins) {
    SparseEntries entries = new SparseEntries(matrix);
    int[] sizes = new int[matrix.columns()];
    entries.forEach(0, matrix.entries(), (_, _, column) -> sizes[column]++);
    long[][] rows = new long[sizes.length][];
    MemorySegment[] values = new MemorySegment[sizes.length];
    int size = matrix.type().bytes();
    for (int column = 0; column < sizes.length; column++) {
      rows[column] = new long[(int) Math.min(sizes[column] + 1L, matrix.rows())];
      values[column] = MemorySegment.ofArray(new byte[rows[column].length * size]);
    }
    int[] filled = new int[sizes.length];
    entries.forEach(
        0,
        matrix.entries(),
        (entry, row, column) -> {
          MemorySegment.copy(
              matrix.values(), entry * size, values[column], (long) filled[column] * size, size);
          rows[column][filled[column]++] = row;
        });
    IntStream.range(0, sizes.length)
        .parallel()
        .forEach(
            column -> {
              long[] weights = new long[rows[column].length];
              Arrays.fill(weights, 1);
              if (sizes[column] < matrix.rows()) {
                weights[sizes[column]] = matrix.rows() - sizes[column];
                rows[column][sizes[column]] = firstGap(Arrays.copyOf(rows[column], sizes[column]));
              }
              HostColumn stored =
                  HostColumn.wrap(matrix.name(column), matrix.type(), values[column]);
              new Reference(stored, weights, Double.NaN, maxBins)
                  .check(
                      index,
                      column,
                      Arrays.stream(rows[column]).mapToInt(row -> index.bin(row, column)).toArray(),
                      weights);
            });
  }

  private static long firstGap(long[] rows) {
    Arrays.sort(rows);
    return IntStream.range(0, rows.length)
        .filter(i -> rows[i] != i)
        .findFirst()
        .orElse(rows.length);
  }
}
