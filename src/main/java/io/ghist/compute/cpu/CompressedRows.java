package io.ghist.compute.cpu;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ghist.compute.SparseFeatures;
import io.ghist.data.SparseMatrix;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;

/**
 * A sparse input's entries row by row, in parts of about equal size.
 *
 * @param indices each entry's column, as int32
 * @param partRows each part's first row, then the end
 */
record CompressedRows(
    SparseMatrix.Pointers rows, MemorySegment indices, MemorySegment values, long[] partRows) {
  /** Sees whole rows: row r of them has the columns from {@code starts[r]} up to the next start. */
  interface Reader {
    /** May overwrite the columns. */
    void read(int[] columns, int[] starts, int rows);
  }

  /** Returns the input's own rows, or its triples sorted by row into an arena. */
  static CompressedRows of(SparseFeatures input, Arena arena, Job job) {
    SparseMatrix matrix = input.matrix();
    int parts = Scatter.partsFor(input.entries(), input.width(), job);
    return switch (matrix.rowsOfEntries()) {
      case SparseMatrix.Pointers rows -> split(rows, matrix.indices(), matrix.values(), parts);
      case SparseMatrix.Indices rows -> {
        Scatter byRow = countRows(input, rows, job);
        yield split(
            new SparseMatrix.Pointers(MemorySegment.ofArray(byRow.bucketStarts())),
            byRow.move(matrix.indices(), Integer.BYTES, arena),
            byRow.move(matrix.values(), matrix.type().bytes(), arena),
            parts);
      }
    };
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
    int[] columns = new int[Scatter.BLOCK];
    int[] starts = new int[Scatter.BLOCK + 1];
    for (long row = partRows[part], end = partRows[part + 1]; row < end; ) {
      job.checkInterrupt();
      long first = rows.start(row);
      int count = 0;
      do {
        starts[++count] = Math.toIntExact(rows.start(++row) - first);
      } while (row < end && count < Scatter.BLOCK && rows.start(row + 1) - first <= Scatter.BLOCK);
      columns = starts[count] > columns.length ? new int[starts[count]] : columns;
      MemorySegment.copy(
          indices, JAVA_INT_UNALIGNED, first * Integer.BYTES, columns, 0, starts[count]);
      reader.read(columns, starts, count);
    }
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

  private static CompressedRows split(
      SparseMatrix.Pointers rows, MemorySegment indices, MemorySegment values, int parts) {
    long entries = rows.start(rows.count());
    long[] partRows = new long[parts + 1];
    Arrays.setAll(
        partRows, part -> part == parts ? rows.count() : rows.firstRowFrom(entries * part / parts));
    return new CompressedRows(rows, indices, values, partRows);
  }

  private static Scatter countRows(SparseFeatures input, SparseMatrix.Indices rows, Job job) {
    long entries = input.entries();
    int count = Math.toIntExact(rows.count());
    int parts = Scatter.partsFor(entries, count, job);
    long[] starts = LongStream.rangeClosed(0, parts).map(part -> entries * part / parts).toArray();
    long[][] counts = new long[parts][count];
    AtomicBoolean faulty = new AtomicBoolean();
    job.forEach(
        parts,
        part -> {
          int[] block = new int[Scatter.BLOCK];
          for (long entry = starts[part]; entry < starts[part + 1]; entry += block.length) {
            int size = (int) Math.min(block.length, starts[part + 1] - entry);
            MemorySegment.copy(
                rows.indices(), JAVA_INT_UNALIGNED, entry * Integer.BYTES, block, 0, size);
            if (!Scatter.count(block, size, count, counts[part])) {
              faulty.set(true);
            }
          }
        });
    if (faulty.get()) {
      throw input.fault();
    }
    return new Scatter(rows.indices(), starts, counts, job);
  }
}
