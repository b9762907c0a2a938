package io.ghist.compute.opencl;

import io.ghist.data.DeviceBuffer;
import io.ghist.data.Table;

/**
 * A table that {@link OpenClDevice#upload} put on a device.
 *
 * @param table the columns, valid until this is closed
 * @param buffer the memory that holds them
 */
public record DeviceTable(Table table, DeviceBuffer buffer) implements AutoCloseable {
  @Override
  public void close() {
    buffer.close();
  }
}
