package io.ghist.compute.opencl;

import io.ghist.compute.SortedRows;
import io.ghist.compute.SparseFeatures;
import io.ghist.data.SparseMatrix;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Consecutive rows of sparse input in host memory, few enough for kernels to count in 32 bits.
 *
 * @param rows checked pointers, which need not start at 0, or each entry's row
 * @param indices the columns of just these rows' entries
 * @param values their values
 */
record RowRange(
    long firstRow, SparseMatrix.Rows rows, MemorySegment indices, MemorySegment values) {
  /** Kernels need some room to round up. */
  private static final long MAX_ENTRIES = 2_000_000_000;

  /** A device holds the entries as rows, as columns, and twice more while it sorts. */
  private static final int COPIES = 4;

  /** Returns the most entries, and the most row pointers, that a device takes at once. */
  static long limit(SparseFeatures input, long memoryBytes, long maxBufferBytes) {
    long widest = input.weighted() ? Long.BYTES : input.matrix().type().bytes();
    long perBuffer = (maxBufferBytes - ColumnPacker.ALIGNMENT) / Long.BYTES;
    // Without weights, 32-bit values may fill a buffer if their rows' 64-bit pointers fit one.
    long inBuffer = input.rows() < perBuffer ? perBuffer * Long.BYTES / widest : perBuffer;
    long inMemory = memoryBytes / (COPIES * (Integer.BYTES + widest));
    return Math.clamp(Math.min(inBuffer, inMemory), 2, MAX_ENTRIES);
  }

  static boolean fitsWhole(SparseFeatures input, long limit) {
    return Math.max(input.entries(), input.rows() + 1) <= limit;
  }

  /**
   * Returns all rows of an input that {@link #fitsWhole}. Triples are left for the device to sort.
   */
  static RowRange whole(SparseFeatures input, Arena arena, Job job) {
    SparseMatrix matrix = input.matrix();
    SparseMatrix.Rows given = matrix.rowsOfEntries();
    SparseMatrix.Rows rows =
        given instanceof SparseMatrix.Indices ? given : SortedRows.of(input, arena, job).pointers();
    return new RowRange(0, rows, matrix.indices(), matrix.values());
  }

  /** Returns all rows in ranges within the limit, except that a row is never divided. */
  static List<RowRange> split(SparseFeatures input, long limit, Arena arena, Job job) {
    SortedRows sorted = SortedRows.of(input, arena, job);
    SparseMatrix.Pointers pointers = sorted.pointers();
    List<RowRange> ranges = new ArrayList<>();
    for (long from = 0, to; from < input.rows(); from = to) {
      long first = pointers.start(from);
      boolean restFits = input.entries() - first <= limit;
      long fitting = restFits ? input.rows() : pointers.firstRowFrom(first + limit + 1) - 1;
      to = Math.clamp(fitting, from + 1, from + limit - 1);
      long entries = pointers.start(to) - first;
      int size = input.matrix().type().bytes();
      ranges.add(
          new RowRange(
              from,
              new SparseMatrix.Pointers(
                  pointers.pointers().asSlice(from * Long.BYTES, (to - from + 1) * Long.BYTES)),
              sorted.indices().asSlice(first * Integer.BYTES, entries * Integer.BYTES),
              sorted.values().asSlice(first * size, entries * size)));
    }
    return ranges;
  }

  long entries() {
    return indices.byteSize() / Integer.BYTES;
  }
}
