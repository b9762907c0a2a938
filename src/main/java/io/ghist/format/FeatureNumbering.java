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
  /** Every feature takes memory, so the entries have to pay for a range beyond this. */
  private static final long FREE_RANGE = 1 << 16;

  /** Up to this range an entry pays for many indices, and beyond it for one. */
  private static final long CHEAP_RANGE = 1 << 20;

  private static final long INDICES_PER_ENTRY = 64;

  /** Numbers indices that all lie from {@code first}, which is 0 or 1, to {@code last}. */
  static FeatureNumbering of(Spans indices, long first, long last, Arena arena, Job job) {
    long cheap = Math.clamp(INDICES_PER_ENTRY * indices.size(), FREE_RANGE, CHEAP_RANGE);
    if (last - first < Math.clamp(indices.size(), cheap, Integer.MAX_VALUE)) {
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
