package io.ghist.data;

import java.lang.foreign.MemorySegment;

/** Memory on a compute device. Only the back end that made it knows what lies behind it. */
public interface DeviceBuffer extends AutoCloseable {
  /** Returns the size in bytes. */
  long byteSize();

  /** Fills {@code target} with the bytes from {@code offset} on. */
  void read(long offset, MemorySegment target);

  /** Gives up the memory. Closing twice does nothing. */
  @Override
  void close();
}
