package io.ghist.parts;

import io.ghist.data.HostColumn;
import io.ghist.support.GHistException;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;

/**
 * A block's vectors: by column if all of them are dense, and else as compressed rows.
 *
 * @param width the size of each vector; 0 if the table has no vector column
 * @param ends where each row's entries end; empty if the values lie by column
 */
public record Vectors(int width, int[] ends, int[] indices, double[] values)
    implements Serializable {
  static final Vectors NONE = new Vectors(0, new int[0], new int[0], new double[0]);

  static GHistException uneven(String column, int one, int other) {
    return new GHistException(
        "column '%s' has vectors of %d and of %d elements; they must all have one size"
            .formatted(column, one, other));
  }

  public boolean isSparse() {
    return ends.length > 0;
  }

  long bytes() {
    return (long) Integer.BYTES * (ends.length + indices.length)
        + (long) Double.BYTES * values.length;
  }

  int rows() {
    return isSparse() ? ends.length : values.length / width;
  }

  /** Returns one element of all rows, which must be dense. */
  HostColumn.Chunk chunk(int element) {
    long start = (long) element * rows() * Double.BYTES;
    return new HostColumn.Chunk(rows(), MemorySegment.ofArray(values).asSlice(start), null);
  }

  /** Copies these rows into larger CSR arrays, which are filled up to {@code firstRow}. */
  void copyTo(int firstRow, long[] pointers, int[] allIndices, double[] allValues) {
    int at = (int) pointers[firstRow];
    int rows = rows();
    for (int row = 0; row < rows; row++) {
      pointers[firstRow + row + 1] = at + (isSparse() ? ends[row] : (row + 1L) * width);
    }
    if (isSparse()) {
      System.arraycopy(indices, 0, allIndices, at, indices.length);
      System.arraycopy(values, 0, allValues, at, values.length);
      return;
    }
    for (int row = 0; row < rows; row++) {
      for (int element = 0; element < width; element++, at++) {
        allIndices[at] = element;
        allValues[at] = values[element * rows + row];
      }
    }
  }
}
