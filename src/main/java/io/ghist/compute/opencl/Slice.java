package io.ghist.compute.opencl;

import java.util.function.IntToLongFunction;

/**
 * Consecutive entries of some features on the device, few enough for kernels to count in 32 bits.
 *
 * @param before how many of a feature's entries earlier slices have
 * @param rows the length of the longest column
 * @param columns a {@link ColumnTable}
 * @param weights the weights, or without weights some buffer that no kernel will read
 * @param owner holds those of the buffers that are the slice's own
 */
record Slice(
    IntToLongFunction before,
    int rows,
    ClBuffer data,
    ClBuffer columns,
    ClBuffer weights,
    Owner owner)
    implements AutoCloseable {
  static final int MAX_ROWS = 1 << 30;

  /** Returns the first row of a slice of dense input, which is the same in every feature. */
  long firstRow() {
    return before.applyAsLong(0);
  }

  @Override
  public void close() {
    owner.close();
  }
}
