package io.ghist.compute;

import io.ghist.data.SparseMatrix;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A sparse input's entries row by row, in any order within a row.
 *
 * @param pointers checked, and out of the caller's reach
 * @param indices each entry's column, as an int32 that may be out of range
 */
public record SortedRows(
    SparseMatrix.Pointers pointers, MemorySegment indices, MemorySegment values) {
  private static final int ROWS_PER_TASK = 1 << 14;

  /** Returns the input's own rows, or its triples sorted by row. Copies go to the arena. */
  public static SortedRows of(SparseFeatures input, Arena arena, Job job) {
    SparseMatrix matrix = input.matrix();
    return switch (matrix.rowsOfEntries()) {
      case SparseMatrix.Pointers given ->
          new SortedRows(copy(given, matrix, arena, job), matrix.indices(), matrix.values());
      case SparseMatrix.Indices given -> new TripleSort(input, given, arena, job).run();
    };
  }

  /** The matrix checked its pointers, but kernels would crash on any that have changed since. */
  private static SparseMatrix.Pointers copy(
      SparseMatrix.Pointers given, SparseMatrix matrix, Arena arena, Job job) {
    long rows = given.count();
    MemorySegment memory = NativeMemory.allocate(arena, (rows + 1) * Long.BYTES);
    SparseMatrix.Pointers copy = new SparseMatrix.Pointers(memory);
    int tasks = Math.toIntExact(rows / ROWS_PER_TASK + 1);
    job.forEach(
        tasks,
        task -> {
          long at = (long) task * ROWS_PER_TASK * Long.BYTES;
          long bytes = Math.min((long) ROWS_PER_TASK * Long.BYTES, memory.byteSize() - at);
          MemorySegment.copy(given.pointers(), at, memory, at, bytes);
        });
    job.forEach(
        tasks,
        task -> {
          long from = (long) task * ROWS_PER_TASK;
          if (copy.firstBackwards(from, Math.min(rows, from + ROWS_PER_TASK)).isPresent()) {
            throw ChangeCheck.changed(matrix);
          }
        });
    if (copy.start(0) != 0 || copy.start(rows) != matrix.entries()) {
      throw ChangeCheck.changed(matrix);
    }
    return copy;
  }
}
