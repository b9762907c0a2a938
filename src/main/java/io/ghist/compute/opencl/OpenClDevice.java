package io.ghist.compute.opencl;

import io.ghist.data.Column;
import io.ghist.data.DeviceBuffer;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.support.DeviceFailure;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;

/**
 * An OpenCL device, and the way to share memory on it with ghist. Its context is made on first use
 * and lasts as long as the process, or until a failure of the device loses it. Builds on one device
 * take turns.
 */
public final class OpenClDevice {
  private final cl_platform_id platform;
  private final cl_device_id id;
  private final String name;
  private final boolean gpu;
  private final int computeUnits;
  private @Nullable Context context;

  OpenClDevice(cl_platform_id platform, cl_device_id id) {
    this.platform = platform;
    this.id = id;
    name = text(CL.CL_DEVICE_NAME);
    gpu = (info(CL.CL_DEVICE_TYPE) & CL.CL_DEVICE_TYPE_GPU) != 0;
    computeUnits = (int) info(CL.CL_DEVICE_MAX_COMPUTE_UNITS);
  }

  /** Returns the name that the driver gives the device. */
  public String name() {
    return name;
  }

  /** Returns the name of the device's driver. */
  public String platformName() {
    return Cl.text(
        "clGetPlatformInfo",
        (size, value, out) ->
            CL.clGetPlatformInfo(platform, CL.CL_PLATFORM_NAME, size, value, out));
  }

  /** Returns whether the device is a GPU. */
  public boolean isGpu() {
    return gpu;
  }

  /** Returns the number of multiprocessors or cores. */
  public int computeUnits() {
    return computeUnits;
  }

  /** Returns the size of the device's memory. */
  public long memoryBytes() {
    return info(CL.CL_DEVICE_GLOBAL_MEM_SIZE);
  }

  /** Returns the context in which buffers for ghist must be made. */
  public cl_context context() {
    return open().handle();
  }

  /** Returns ghist's in-order queue. Work put on it needs no waiting before or after a build. */
  public cl_command_queue queue() {
    return open().queue();
  }

  /** Lets columns refer to a buffer of {@link #context}. It is retained until the view closes. */
  public DeviceBuffer wrap(cl_mem memory) {
    return ClBuffer.retain(open(), memory);
  }

  /** Returns the OpenCL buffer behind an input or an index, valid until that is closed. */
  public static cl_mem handle(DeviceBuffer buffer) {
    return ClBuffer.of(buffer).handle();
  }

  /** Returns the device on which a buffer lies. */
  public static OpenClDevice of(DeviceBuffer buffer) {
    return ClBuffer.of(buffer).context().device();
  }

  /** Copies a table from host memory into one buffer, where any number of builds can read it. */
  public DeviceTable upload(Table table) {
    List<Column> columns =
        table.columns().stream()
            .map(column -> column instanceof HostColumn host ? host.withoutIdleBitmaps() : column)
            .toList();
    ColumnPacker packer = new ColumnPacker(columns, 0, table.rows());
    ClBuffer buffer = packer.upload(open(), jobFor(table.isConfined()), _ -> {});
    return new DeviceTable(
        new Table(
            table.source(),
            packer.columnsIn(buffer),
            table.unreadable(),
            table.sparse(),
            table.marks()),
        buffer);
  }

  /** Returns a new buffer of undefined content, which the caller closes. */
  public DeviceBuffer allocate(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("bytes is " + bytes + ", but must be at least 0");
    }
    return open().allocate(bytes);
  }

  /** Returns a new buffer with a copy of the memory, which the caller closes. */
  public DeviceBuffer upload(MemorySegment source) {
    DeviceBuffer buffer = allocate(source.byteSize());
    try {
      write(buffer, source);
      return buffer;
    } catch (RuntimeException e) {
      buffer.close();
      throw e;
    }
  }

  /** Copies the memory to the start of a buffer, after all queued work, and waits for it. */
  public void write(DeviceBuffer buffer, MemorySegment source) {

    open()
        .transfers()
        .upload(
            own(buffer, "the buffer", source.byteSize()).handle(),
            source.byteSize(),
            (offset, stage) -> MemorySegment.copy(source, offset, stage, 0, stage.byteSize()),
            jobFor(NativeMemory.isConfined(source)));
  }

  private static Job jobFor(boolean confined) {
    return confined ? new Job(1, (_, _) -> {}) : Job.quiet();
  }

  /** Waits until the work on {@link #queue} is done. */
  public void finish() {
    open().finish();
  }

  /** Returns whether the context exists, which can take most of a second. */
  @Internal
  public synchronized boolean isOpen() {
    return context != null;
  }

  @Override
  public String toString() {
    return name;
  }

  cl_device_id id() {
    return id;
  }

  long info(int property) {
    return Cl.number(
        "clGetDeviceInfo",
        (size, value, out) -> CL.clGetDeviceInfo(id, property, size, value, out));
  }

  String text(int property) {
    return Cl.text(
        "clGetDeviceInfo",
        (size, value, out) -> CL.clGetDeviceInfo(id, property, size, value, out));
  }

  /** Returns a caller's buffer, if it lies on this device and has at least so many bytes. */
  ClBuffer own(DeviceBuffer buffer, String role, long bytes) {
    ClBuffer ours = ClBuffer.of(buffer);
    if (!ours.context().device().equals(this)) {
      throw new IllegalArgumentException(
          "%s must lie on %s, not on %s".formatted(role, this, ours.context().device()));
    }
    checkCurrent(ours, open());
    if (ours.byteSize() < bytes) {
      throw new IllegalArgumentException(
          "%s must have at least %d bytes, not %d".formatted(role, bytes, ours.byteSize()));
    }
    return ours;
  }

  /** Throws if a buffer of this device is of an earlier context. */
  static void checkCurrent(ClBuffer buffer, Context current) {
    if (!buffer.context().equals(current)) {
      throw new DeviceFailure("the OpenCL device has failed since a buffer of the input was made");
    }
  }

  /** Returns a context whose turn has begun, and which no build before has left lost. */
  Context beginTurn() {
    while (true) {
      Context current = open();
      current.beginTurn();
      boolean works = false;
      try {
        works = current.works();
        if (works) {
          return current;
        }
      } finally {
        if (!works) {
          current.endTurn();
        }
      }
    }
  }

  synchronized Context open() {
    if (context == null || context.isLost()) {
      context = SignalGuard.around(() -> new Context(this, platform));
    }
    return context;
  }
}
