package io.ghist.compute.opencl;

import io.ghist.data.DeviceBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Closes the buffers that it was given, so that a failure midway leaks none. */
final class Owner implements AutoCloseable {
  private final List<DeviceBuffer> buffers = new ArrayList<>();

  /** Gives a new owner to a result that takes it over, or closes it if there is none. */
  static <T> T forResult(Function<Owner, T> maker) {
    Owner owner = new Owner();
    try {
      return maker.apply(owner);
    } catch (RuntimeException | Error e) {
      owner.close();
      throw e;
    }
  }

  ClBuffer own(DeviceBuffer buffer) {
    buffers.add(buffer);
    return ClBuffer.of(buffer);
  }

  @Override
  public void close() {
    buffers.forEach(DeviceBuffer::close);
    buffers.clear();
  }
}
