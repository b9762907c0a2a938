package io.ghist.compute.opencl;

import io.ghist.compute.opencl.DeviceSort.Records;
import java.util.ArrayList;
import java.util.List;

/** Device buffers that are given back together. */
final class Temporaries implements AutoCloseable {
  private final Context context;
  private final List<ClBuffer> buffers = new ArrayList<>();

  Temporaries(Context context) {
    this.context = context;
  }

  /** Returns a buffer of undefined content. */
  ClBuffer allocate(long count, int bytesEach) {
    buffers.add(context.allocate(count * bytesEach));
    return buffers.getLast();
  }

  /** Returns a buffer of zeros, whose elements must be whole words. */
  ClBuffer zeros(long count, int bytesEach) {
    ClBuffer buffer = allocate(count, bytesEach);
    buffer.clear();
    return buffer;
  }

  /** Returns a buffer of one Range. Filling it, unlike writing it, does not wait for the device. */
  ClBuffer range(int start, int end) {

    ClBuffer buffer = allocate(1, RowClasses.RANGE_BYTES);
    buffer.fill(start, end);
    return buffer;
  }

  /** Returns room for as many records of the same kind. */
  Records like(Records records) {
    ClBuffer keys = allocate(records.count(), records.keyType().bytes());
    int valueBytes = records.valueBytes();
    return records.movedTo(keys, valueBytes == 0 ? keys : allocate(records.count(), valueBytes));
  }

  /** Gives back what has been taken so far. */
  void release() {
    buffers.forEach(ClBuffer::close);
    buffers.clear();
  }

  @Override
  public void close() {
    release();
  }
}
