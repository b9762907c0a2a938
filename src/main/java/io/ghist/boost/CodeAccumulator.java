package io.ghist.boost;

import io.ghist.index.CodeBuffer;
import io.ghist.index.GHistIndexMatrix;

/** Adds rows of any layout and width, in time that follows the codes that they store. */
final class CodeAccumulator {
  private final IndexRows index;
  private final CodeBuffer buffer;
  private final int[] codes;

  CodeAccumulator(IndexRows index) {
    this.index = index;
    buffer = new CodeBuffer(index.index.bits());
    codes = new int[index.features()];
  }

  /** Adds some rows to the sums of a histogram, which no other thread uses. */
  void add(long[] packed, int[] rows, Range range, long[] sums) {
    index.forEachRun(
        rows,
        range,
        (chunk, from, to) -> {
          for (int i = from; i < to; i++) {
            long row = rows[i] - chunk.firstRow();
            int count =
                chunk.rowPointers() == null ? readDense(chunk, row) : readSparse(chunk, row);
            add(codes, count, packed[rows[i]], sums);
          }
        });
  }

  private int readSparse(GHistIndexMatrix.Chunk chunk, long row) {
    long start = chunk.rowStart(row);
    int count = (int) (chunk.rowStart(row + 1) - start);
    buffer.read(chunk.bins(), start, count, codes);
    return count;
  }

  /** Leaves the global bins of a row's cells that are not missing, and returns their number. */
  private int readDense(GHistIndexMatrix.Chunk chunk, long row) {
    buffer.read(chunk.bins(), row * codes.length, codes.length, codes);
    int[] offsets = index.offsets;
    int count = 0;
    for (int f = 0; f < codes.length; f++) {
      int code = codes[f];
      codes[count] = offsets[f] + code;
      count += ((offsets[f] + code - offsets[f + 1]) & ~code) >>> 31;
    }
    return count;
  }

  private static void add(int[] bins, int count, long pair, long[] sums) {
    long gradient = Gradients.gradientOf(pair);
    long hessian = Gradients.hessianOf(pair);
    for (int i = 0; i < count; i++) {
      sums[2 * bins[i]] += gradient;
      sums[2 * bins[i] + 1] += hessian;
    }
    sums[sums.length - 2] += gradient;
    sums[sums.length - 1] += hessian;
  }
}
