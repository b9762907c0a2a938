package io.ghist.compute.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.data.DeviceBuffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jocl.CL;
import org.jocl.cl_buffer_region;
import org.jocl.cl_mem;

/** Device buffers with guard bytes on both sides, which closing checks. */
final class GuardedBuffers implements AutoCloseable {
  private record Guarded(DeviceBuffer whole, DeviceBuffer inner, int bytes) {}

  /** A multiple of the alignment that devices ask of a sub-buffer. */
  private static final int GUARD_BYTES = 4096;

  private static final byte GUARD = (byte) 0xA5;

  private final OpenClDevice device;
  private final List<Guarded> buffers = new ArrayList<>();

  GuardedBuffers(OpenClDevice device) {
    this.device = device;
  }

  static int[] ints(DeviceBuffer buffer, int count) {
    int[] numbers = new int[count];
    buffer.read(0, MemorySegment.ofArray(numbers));
    return numbers;
  }

  static byte[] bytes(DeviceBuffer buffer, int count) {
    byte[] bytes = new byte[count];
    buffer.read(0, MemorySegment.ofArray(bytes));
    return bytes;
  }

  DeviceBuffer of(int... numbers) {
    return of(MemorySegment.ofArray(numbers).toArray(ValueLayout.JAVA_BYTE));
  }

  DeviceBuffer of(byte[] content) {
    byte[] padded = new byte[content.length + 2 * GUARD_BYTES];
    Arrays.fill(padded, GUARD);
    System.arraycopy(content, 0, padded, GUARD_BYTES, content.length);
    DeviceBuffer whole = device.upload(MemorySegment.ofArray(padded));
    // OpenCL has no empty buffers. The extra byte is a guard like the others.
    cl_buffer_region region = new cl_buffer_region(GUARD_BYTES, Math.max(1, content.length));
    cl_mem inner =
        Cl.create(
            "clCreateSubBuffer",
            status ->
                CL.clCreateSubBuffer(
                    OpenClDevice.handle(whole),
                    CL.CL_MEM_READ_WRITE,
                    CL.CL_BUFFER_CREATE_TYPE_REGION,
                    region,
                    status));
    buffers.add(new Guarded(whole, device.wrap(inner), content.length));
    Cl.run("clReleaseMemObject", () -> CL.clReleaseMemObject(inner));
    return buffers.getLast().inner;
  }

  @Override
  public void close() {
    byte[] expected = new byte[GUARD_BYTES];
    Arrays.fill(expected, GUARD);
    for (Guarded buffer : buffers) {
      try (DeviceBuffer whole = buffer.whole;
          DeviceBuffer _ = buffer.inner) {
        for (int offset : new int[] {0, GUARD_BYTES + buffer.bytes}) {
          byte[] guard = new byte[GUARD_BYTES];
          whole.read(offset, MemorySegment.ofArray(guard));
          assertThat(Arrays.mismatch(guard, expected))
              .as("the first changed guard byte from offset %d", offset)
              .isEqualTo(-1);
        }
      }
    }
  }
}
