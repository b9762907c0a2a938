package io.ghist.compute.cpu;

import io.ghist.compute.SparseFeatures;

/** Counts one part's entries by column, and notices those out of range, order or repeated. */
final class RowCheck implements CompressedRows.Reader {
  private final int limit;
  private final long[] counts;

  /** For each column, the last row out of order that had it. Rows in order need no such record. */
  private long[] lastSeen = {};

  private long unorderedRows;
  private boolean faulty;

  RowCheck(SparseFeatures input) {
    limit = input.matrix().columns();
    counts = new long[input.width()];
  }

  long[] counts() {
    return counts;
  }

  boolean isFaulty() {
    return faulty;
  }

  /** Returns whether the columns of every row ascend. */
  boolean isOrdered() {
    return unorderedRows == 0;
  }

  @Override
  public void read(int[] columns, int[] starts, int rows) {
    int size = starts[rows];
    if (faulty || !Scatter.count(columns, size, limit, counts)) {
      faulty = true;
      return;
    }
    // The rows are in order if the columns fail to rise only where a row starts.
    int falls = countFalls(columns, 0, size);
    for (int row = 1; row < rows; row++) {
      int at = starts[row];
      falls -= at > starts[row - 1] && at < size && columns[at] <= columns[at - 1] ? 1 : 0;
    }
    for (int row = 0; falls > 0 && row < rows; row++) {
      checkDistinct(columns, starts[row], starts[row + 1]);
    }
  }

  private static int countFalls(int[] columns, int from, int to) {
    int falls = 0;
    for (int i = from + 1; i < to; i++) {
      falls += (columns[i] - columns[i - 1] - 1) >>> 31;
    }
    return falls;
  }

  private void checkDistinct(int[] columns, int from, int to) {
    if (lastSeen.length == 0) {
      lastSeen = new long[limit];
    }
    long[] seen = lastSeen;
    long row = ++unorderedRows;
    for (int i = from; i < to; i++) {
      if (seen[columns[i]] == row) {
        faulty = true;
      }
      seen[columns[i]] = row;
    }
  }
}
