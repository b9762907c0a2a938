package io.ghist.compute.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ghist.compute.SortedRows;
import io.ghist.compute.SparseFeatures;
import io.ghist.compute.WatchedIndices;
import io.ghist.data.SparseMatrix;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * A sparse input's entries row by row, in parts of about equal size.
 *
 * @param indices each entry's column
 * @param partRows each part's first row, then the end
 */
record CompressedRows(
    SparseMatrix.Pointers rows, WatchedIndices indices, MemorySegment values, long[] partRows) {
  /** Sees whole rows: row r of them has the columns from {@code starts[r]} up to the next start. */
  interface Reader {
    /** May overwrite the columns. */
    void read(int[] columns, int[] starts, int rows);
  }

  /** Returns the input's own rows, or its triples sorted by row into an arena. */
  static CompressedRows of(SparseFeatures input, Arena arena, Job job) {
    SortedRows sorted = SortedRows.of(input, arena, job);
    SparseMatrix.Pointers rows = sorted.pointers();
    long entries = input.entries();
    int parts = Scatter.partsFor(entries, input.width(), job);
    long[] partRows = new long[parts + 1];
    Arrays.setAll(
        partRows, part -> part == parts ? rows.count() : rows.firstRowFrom(entries * part / parts));
    WatchedIndices indices = new WatchedIndices(input.matrix(), sorted.indices(), parts);
    return new CompressedRows(rows, indices, sorted.values(), partRows);
  }

  int parts() {
    return partRows.length - 1;
  }

  /** Returns each part's first entry, then the end. */
  long[] partStarts() {
    return Arrays.stream(partRows).map(rows::start).toArray();
  }

  /** Shows a part's rows to a reader, as many at a time as fit a block, or one that is longer. */
  void read(int part, Job job, Reader reader) {
    indices.inPass(part, pass -> read(part, pass, job, reader));
  }

  private void read(int part, WatchedIndices.Pass pass, Job job, Reader reader) {
    int[] columns = new int[Scatter.BLOCK];
    int[] starts = new int[Scatter.BLOCK + 1];
    long[] pointers = new long[Scatter.BLOCK + 1];
    for (long row = partRows[part], end = partRows[part + 1]; row < end; row += Scatter.BLOCK) {
      int known = (int) Math.min(Scatter.BLOCK, end - row);
      rows.readStarts(row, known + 1, pointers);
      for (int at = 0, count; at < known; at += count) {
        job.checkInterrupt();
        count = take(pointers, at, known, starts);
        columns = starts[count] > columns.length ? new int[starts[count]] : columns;
        pass.read(pointers[at], starts[count], columns);
        reader.read(columns, starts, count);
      }
    }
  }

  /** Writes the starts within their block of the rows that share one, and returns their number. */
  private static int take(long[] pointers, int from, int to, int[] starts) {
    int count = 0;
    do {
      count++;
      starts[count] = Math.toIntExact(pointers[from + count] - pointers[from]);
    } while (from + count < to && pointers[from + count + 1] - pointers[from] <= Scatter.BLOCK);
    return count;
  }

  /** Returns each entry's item from an array of one int64 per row. */
  Scatter.Items perEntry(MemorySegment perRow) {
    return (entry, count, block) -> {
      long row = rows.firstRowFrom(entry + 1) - 1;
      for (int i = 0; i < count; row++) {
        long item = perRow.getAtIndex(JAVA_LONG, row);
        for (long end = Math.min(count, rows.start(row + 1) - entry); i < end; i++) {
          block.setAtIndex(JAVA_LONG, i, item);
        }
      }
    };
  }
}
