package io.ghist.compute.opencl;

import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import io.ghist.support.DeviceFailure;
import io.ghist.support.Job;
import io.ghist.support.Sizes;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** All that ghist keeps on an open device from one build to the next. */
final class Context {
  /** More local memory than this would leave too few work-groups on a compute unit. */
  private static final long MAX_LOCAL_BYTES = 48 << 10;

  /** Drivers keep a little local memory for themselves. */
  private static final long RESERVED_LOCAL_BYTES = 1 << 10;

  private final OpenClDevice device;
  private final Calls calls;
  private final long maxBufferBytes;
  private final int groupSize;
  private final int localBytes;
  private final SubGroups subGroups;
  private final BufferPool buffers;
  private final Transfers transfers;
  private final Kernels kernels;
  private final ReentrantLock turn = new ReentrantLock(true);

  private volatile boolean lost;

  Context(OpenClDevice device, cl_platform_id platform) {
    this.device = device;
    long memoryBytes = device.memoryBytes();
    maxBufferBytes = device.info(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    long largestGroup = Long.highestOneBit(device.info(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE));
    groupSize = (int) Math.min(device.isGpu() ? 512 : 64, largestGroup);
    long local = Math.min(device.info(CL.CL_DEVICE_LOCAL_MEM_SIZE), MAX_LOCAL_BYTES);
    localBytes = (int) (local - RESERVED_LOCAL_BYTES);
    subGroups = SubGroups.of(device);
    cl_context_properties properties = new cl_context_properties();
    properties.addProperty(CL.CL_CONTEXT_PLATFORM, platform);
    cl_device_id[] ids = {device.id()};
    cl_context handle =
        Cl.create(
            "clCreateContext",
            status -> CL.clCreateContext(properties, 1, ids, null, null, status));
    calls = new Calls(handle, newQueue(handle, device), this::freeIdleBuffers);
    buffers = new BufferPool(calls, memoryBytes);
    transfers = new Transfers(calls);
    kernels = new Kernels(calls, device.id(), groupSize);
  }

  /** Releases the context if it gets no queue. */
  @SuppressWarnings("deprecation") // The newer way to make a queue needs OpenCL 2.0.
  private static cl_command_queue newQueue(cl_context handle, OpenClDevice device) {
    try {
      return Cl.create(
          "clCreateCommandQueue",
          status -> CL.clCreateCommandQueue(handle, device.id(), 0, status));
    } catch (DeviceFailure e) {
      Cl.release("clReleaseContext", () -> CL.clReleaseContext(handle));
      throw e;
    }
  }

  Calls calls() {
    return calls;
  }

  /** Frees the buffers that wait for reuse, and returns whether there were any. */
  boolean freeIdleBuffers() {
    return buffers.freeIdle();
  }

  OpenClDevice device() {
    return device;
  }

  cl_context handle() {
    return calls.context;
  }

  cl_command_queue queue() {
    return calls.queue;
  }

  long maxBufferBytes() {
    return maxBufferBytes;
  }

  int groupSize() {
    return groupSize;
  }

  /** Returns the local memory that a kernel may use. */
  int localBytes() {
    return localBytes;
  }

  SubGroups subGroups() {
    return subGroups;
  }

  Transfers transfers() {
    return transfers;
  }

  Kernels kernels() {
    return kernels;
  }

  /** Returns a buffer of undefined content. */
  ClBuffer allocate(long bytes) {
    if (bytes > maxBufferBytes) {
      throw new DeviceFailure(
          "%s do not fit one buffer on %s, which holds %s"
              .formatted(Sizes.bytes(bytes), device, Sizes.bytes(maxBufferBytes)));
    }
    BufferPool.Block block = buffers.take(bytes);
    return new ClBuffer(this, block.memory(), bytes, () -> buffers.give(block));
  }

  /** Returns a new buffer that holds the numbers. */
  ClBuffer upload(long[] numbers, Job job) {
    return upload(Column.of("", numbers), job);
  }

  /** Returns a new buffer that starts with a column's values. */
  ClBuffer upload(HostColumn column, Job job) {
    return new ColumnPacker(List.of(column), 0, column.rows()).upload(this, job, _ -> {});
  }

  /** Returns a new buffer with a copy of memory that any thread may read. */
  ClBuffer upload(MemorySegment source, Job job) {
    return upload(
        source.byteSize(),
        (offset, stage) -> MemorySegment.copy(source, offset, stage, 0, stage.byteSize()),
        job);
  }

  /** Returns a new buffer with the bytes that {@code filler} supplies. */
  ClBuffer upload(long bytes, Transfers.Window filler, Job job) {
    return Owner.forResult(
        owner -> {
          ClBuffer buffer = owner.own(allocate(bytes));
          transfers.upload(buffer.handle(), bytes, filler, job);
          return buffer;
        });
  }

  /** Queues a kernel that takes its items as entries.cl deals them out, unless there are none. */
  void launchOver(long items, Kernels.Program program, String name, Object... arguments) {
    if (items > 0) {
      int groups = Math.toIntExact(Math.ceilDiv(items, groupSize * Precision.ITEMS));
      kernels.launch(program, name, groups, 1, arguments);
    }
  }

  /** Waits for all queued work, so that a failure of it is the build's. */
  void finish() {
    calls.finish();
  }

  /**
   * Returns the rows per work-group for a launch of {@code width} groups side by side: few enough
   * to fill the device several times over, and a multiple of {@code step}.
   */
  int partRows(int rows, int width, int step) {
    int parts = Math.ceilDiv(16 * device.computeUnits(), width);
    return (int) Sizes.align(Math.ceilDiv(rows, parts), step);
  }

  /** Waits until no other build uses the kernels and the scratch memory. */
  void beginTurn() {
    try {
      turn.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
  }

  /**
   * Returns whether the context is known to be lost. After a failure it asks the device, unless a
   * build is under way.
   */
  boolean isLost() {
    if (calls.hasFailed() && !isInTurn() && turn.tryLock()) {
      try {
        return !works();
      } finally {
        turn.unlock();
      }
    }
    return lost;
  }

  /** Returns whether the context has outlived all failures so far. The caller has the turn. */
  boolean works() {
    if (!lost && calls.hasFailed() && !calls.responds()) {
      // The context and the queue themselves stay, as callers may still hold their handles.
      lost = true;
      buffers.retire();
      transfers.freeIdle();
      kernels.free();
    }
    return !lost;
  }

  /** Returns whether any thread has the turn. */
  boolean isInTurn() {
    return turn.isLocked();
  }

  void endTurn() {
    try {
      if (turn.getHoldCount() == 1) {
        transfers.dropSpill();
      }
    } finally {
      turn.unlock();
    }
  }
}
