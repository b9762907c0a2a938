package io.ghist.compute.opencl;

import io.ghist.support.DeviceFailure;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_mem;

/** The calls within one context. It notes any failure, and outlasts a lack of memory if it can. */
final class Calls {
  final cl_context context;
  final cl_command_queue queue;

  private final BooleanSupplier freeIdleMemory;
  private volatile boolean failed;

  /** Takes something that frees memory which nobody uses, and tells whether there was any. */
  Calls(cl_context context, cl_command_queue queue, BooleanSupplier freeIdleMemory) {
    this.context = context;
    this.queue = queue;
    this.freeIdleMemory = freeIdleMemory;
  }

  /** Throws unless a call succeeds, at once or with more memory free. */
  void run(String name, IntSupplier call) {
    int status = Cl.status(name, call);
    if (lacksMemory(name, status) && freeIdleMemory.getAsBoolean()) {
      // A driver frees a buffer only when the commands that use it are done.
      finish();
      status = Cl.status(name, call);
    }
    check(name, status);
  }

  /** As {@link #run}, for a call that returns an object and writes its status to an array. */
  <T> T create(String name, Function<int[], T> call) {
    return Cl.create(each -> run(name, each), call);
  }

  cl_mem createBuffer(long flags, long bytes) {
    return create(
        "clCreateBuffer", status -> CL.clCreateBuffer(context, flags, bytes, null, status));
  }

  /** Waits for all queued work. Work that has failed is lost, so this is never tried again. */
  void finish() {
    check("clFinish", Cl.status("clFinish", () -> CL.clFinish(queue)));
  }

  /** Returns whether a call has failed since the queue last {@link #responds}. */
  boolean hasFailed() {
    return failed;
  }

  /** Returns whether the queue still carries out a command that needs no memory. */
  boolean responds() {
    failed = false;
    try {
      run(
          "clEnqueueBarrierWithWaitList",
          () -> CL.clEnqueueBarrierWithWaitList(queue, 0, null, null));
      finish();
      return true;
    } catch (DeviceFailure _) {
      return false;
    }
  }

  private void check(String name, int status) {
    if (status != CL.CL_SUCCESS) {
      failed = true;
    }
    Cl.check(name, status);
  }

  /**
   * Most drivers allocate a buffer at its first use, so any command can lack memory. The vaguer
   * codes may also stand for an earlier command, which a second try would not repeat.
   */
  private static boolean lacksMemory(String name, int status) {
    return status == CL.CL_MEM_OBJECT_ALLOCATION_FAILURE
        || (name.startsWith("clCreate")
            && (status == CL.CL_OUT_OF_RESOURCES || status == CL.CL_OUT_OF_HOST_MEMORY));
  }
}
