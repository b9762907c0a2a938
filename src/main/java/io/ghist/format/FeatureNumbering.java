package io.ghist.format;

import io.ghist.data.SparseMatrix;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;

/**
 * Turns the indices that a source writes into the columns of a matrix, each named by its index.
 *
 * @param columns each entry's column, as an int32
 */
record FeatureNumbering(int count, MemorySegment columns, IntFunction<String> names) {
  /** A range beyond this, and beyond the number of entries, keeps only the indices that occur. */
  private static final long MAX_PLAIN_RANGE = 1 << 20;

  /** Numbers indices that all lie from {@code first}, which is 0 or 1, to {@code last}. */
  static FeatureNumbering of(Spans indices, long first, long last, Arena arena, Job job) {
    if (last - first < Math.clamp(indices.size(), MAX_PLAIN_RANGE, Integer.MAX_VALUE)) {
      return new FeatureNumbering(
          (int) Math.max(0, last - first + 1),
          indices.minus(first, arena, job),
          column -> Long.toString(first + column));
    }
    IndexRanks ranks = new IndexRanks(indices, job);
    long[] occurring = ranks.ascending();
    return new FeatureNumbering(
        occurring.length,
        indices.map(ranks::of, arena, job),
        column -> Long.toString(occurring[column]));
  }

  SparseMatrix matrix(SparseMatrix.Rows rows, Span values, String source, long firstRow) {
    SparseMatrix.Naming naming = new SparseMatrix.Naming(source, firstRow, names);
    return new SparseMatrix(rows, count, columns, values.type(), values.bytes(), naming);
  }
}
