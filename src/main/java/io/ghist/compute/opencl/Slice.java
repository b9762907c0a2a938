package io.ghist.compute.opencl;

/**
 * Consecutive rows of some features on the device, few enough for kernels to count in 32 bits.
 *
 * @param rows the length of the longest column
 * @param columns a {@link ColumnTable}
 * @param weights the weights, or without weights some buffer that no kernel will read
 * @param owner holds those of the buffers that are the slice's own
 */
record Slice(
    long firstRow, int rows, ClBuffer data, ClBuffer columns, ClBuffer weights, Owner owner)
    implements AutoCloseable {
  static final int MAX_ROWS = 1 << 30;

  @Override
  public void close() {
    owner.close();
  }
}
