package io.ghist.compute.opencl;

import io.ghist.data.DeviceBuffer;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_context;
import org.jocl.cl_mem;

/** An OpenCL buffer that throws once it is closed. */
final class ClBuffer implements DeviceBuffer {
  private final Context context;
  private final cl_mem handle;
  private final long bytes;
  private final Runnable release;
  private final AtomicBoolean closed = new AtomicBoolean();

  ClBuffer(Context context, cl_mem handle, long bytes, Runnable release) {
    this.context = context;
    this.handle = handle;
    this.bytes = bytes;
    this.release = release;
  }

  /** Shares a buffer that the caller made. */
  static ClBuffer retain(Context context, cl_mem memory) {
    cl_context owner = new cl_context();
    Cl.run(
        "clGetMemObjectInfo",
        () ->
            CL.clGetMemObjectInfo(
                memory, CL.CL_MEM_CONTEXT, Sizeof.cl_context, Pointer.to(owner), null));
    if (!owner.equals(context.handle())) {
      throw new IllegalArgumentException("the buffer was not made in this device's context()");
    }
    long bytes =
        Cl.number(
            "clGetMemObjectInfo",
            (size, value, out) -> CL.clGetMemObjectInfo(memory, CL.CL_MEM_SIZE, size, value, out));
    Cl.run("clRetainMemObject", () -> CL.clRetainMemObject(memory));
    return new ClBuffer(context, memory, bytes, () -> Cl.release(memory));
  }

  static ClBuffer of(DeviceBuffer buffer) {
    if (buffer instanceof ClBuffer ours) {
      return ours;
    }
    throw new IllegalArgumentException("the buffer did not come from an OpenClDevice");
  }

  Context context() {
    return context;
  }

  cl_mem handle() {
    if (closed.get()) {
      throw new IllegalStateException("the device buffer is closed");
    }
    return handle;
  }

  /** Waits for one 32-bit word. */
  int readInt(long index) {
    return readInts(index, 1)[0];
  }

  /** Waits for a few 32-bit words. It leaves the context's scratch memory to the caller. */
  int[] readInts(long first, int count) {
    int[] words = new int[count];
    context
        .transfers()
        .withStage(
            stage -> {
              MemorySegment read = stage.asSlice(0, (long) count * Integer.BYTES);
              context.transfers().read(handle(), first * Integer.BYTES, read);
              MemorySegment.ofArray(words).copyFrom(read);
            });
    return words;
  }

  /** Queues the zeroing of the buffer, whose size must be a multiple of 4. */
  void clear() {
    fill(0);
  }

  /**
   * Queues the repeating of some words over the buffer, whose size must be a multiple of theirs.
   */
  void fill(int... words) {
    Pointer pattern = Pointer.to(words);
    long size = (long) words.length * Integer.BYTES;
    context
        .calls()
        .run(
            "clEnqueueFillBuffer",
            () ->
                CL.clEnqueueFillBuffer(
                    context.queue(), handle(), pattern, size, 0, bytes, 0, null, null));
  }

  @Override
  public long byteSize() {
    return bytes;
  }

  @Override
  public void read(long offset, MemorySegment target) {
    Objects.checkFromIndexSize(offset, target.byteSize(), bytes);
    context.transfers().download(handle(), offset, target, Job.quiet());
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      release.run();
    }
  }
}
