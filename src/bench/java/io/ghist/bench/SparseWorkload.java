package io.ghist.bench;

import io.ghist.data.SparseMatrix;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The generated matrices of float32, which docs/performance.md describes. */
enum SparseWorkload {
  SPARSE(1_000_000, 50_000, 100),
  SHUFFLED(1_000_000, 50_000, 100),
  UNEVEN(1_000_000, 50_000, 100),
  BROAD(200, 800_000, 7_000),
  BROAD10(2_000, 800_000, 7_000);

  private final int rows;
  private final int columns;
  private final int perRow;

  SparseWorkload(int rows, int columns, int perRow) {
    this.rows = rows;
    this.columns = columns;
    this.perRow = perRow;
  }

  /** Generates one in {@code divisor} of the rows; the broad ones are never cut down. */
  SparseMatrix generate(int divisor) {
    int count = rows < columns ? rows : Math.max(1, rows / divisor);
    long[] pointers = new long[count + 1];
    SplittableRandom random = new SplittableRandom(-1);
    Arrays.setAll(pointers, row -> row == 0 ? 0 : pointers[row - 1] + length(random));
    int[] indices = new int[(int) pointers[count]];
    float[] values = new float[indices.length];
    IntStream.range(0, count).parallel().forEach(row -> generate(row, pointers, indices, values));
    return SparseMatrix.csr(columns, pointers, indices, values);
  }

  /** Uneven rows follow a Pareto law, from a tenth of the usual length to half of the columns. */
  private int length(SplittableRandom random) {
    return this == UNEVEN
        ? (int) Math.min(columns / 2.0, perRow / 10.0 / random.nextDouble())
        : perRow;
  }

  private void generate(int row, long[] pointers, int[] indices, float[] values) {
    SplittableRandom random = new SplittableRandom(row);
    int first = (int) pointers[row];
    int length = (int) pointers[row + 1] - first;
    // The gaps add up to two thirds of the columns, give or take.
    int longestGap = 4 * columns / (3 * length);
    for (int i = 0, column = 0; i < length; i++) {
      column = Math.min(column + random.nextInt(1, longestGap), columns - length + i);
      indices[first + i] = column;
      values[first + i] = random.nextFloat();
    }
    for (int i = length - 1; this == SHUFFLED && i > 0; i--) {
      int other = first + random.nextInt(i + 1);
      int column = indices[other];
      indices[other] = indices[first + i];
      indices[first + i] = column;
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
