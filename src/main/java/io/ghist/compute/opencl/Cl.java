package io.ghist.compute.opencl;

import io.ghist.support.DeviceFailure;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/**
 * The one way to the driver, where a status becomes a {@link DeviceFailure}. JOCL's switch between
 * statuses and exceptions is global, and so the caller's to set: either will do.
 */
final class Cl {
  /** An OpenCL call that reports a property: its size, or up to {@code size} bytes of it. */
  interface Property {
    int get(long size, @Nullable Pointer value, long @Nullable [] sizeOut);
  }

  /** Makes a call, named as in OpenCL, and returns its status. */
  interface Driver {
    int call(String name, IntSupplier call);
  }

  /** Tests put one here that counts calls, or fails them. */
  static volatile Driver driver = (_, call) -> call.getAsInt();

  private Cl() {}

  static int status(String name, IntSupplier call) {
    try {
      return driver.call(name, call);
    } catch (CLException e) {
      return e.getStatus() != CL.CL_SUCCESS ? e.getStatus() : CL.CL_JOCL_INTERNAL_ERROR;
    }
  }

  static void run(String name, IntSupplier call) {
    check(name, status(name, call));
  }

  static void check(String name, int status) {
    if (status != CL.CL_SUCCESS) {
      boolean full =
          status == CL.CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL.CL_OUT_OF_HOST_MEMORY;
      throw new DeviceFailure(
          "the OpenCL device %s (%s in %s)"
              .formatted(
                  full ? "ran out of memory" : "failed", CL.stringFor_errorCode(status), name));
    }
  }

  /** Runs a call that returns an object and writes its status to an array. */
  static <T> T create(String name, Function<int[], T> call) {
    return create(each -> run(name, each), call);
  }

  /** The same, by way of a runner that throws unless its call succeeds in the end. */
  static <T> T create(Consumer<IntSupplier> runner, Function<int[], T> call) {
    List<T> created = new ArrayList<>();
    runner.accept(
        () -> {
          int[] status = new int[1];
          created.add(call.apply(status));
          return status[0];
        });
    return created.getLast();
  }

  /** Frees something. Nothing can be done if that fails, and to throw would hide what led here. */
  static void release(String name, IntSupplier call) {
    var _ = status(name, call);
  }

  static void release(cl_mem memory) {
    release("clReleaseMemObject", () -> CL.clReleaseMemObject(memory));
  }

  /** Returns two 32-bit fields of a struct as one word. */
  static long join(int low, int high) {
    return ((long) high << 32) | Integer.toUnsignedLong(low);
  }

  /** Returns the name that OpenCL C has for an unsigned integer. */
  static String unsigned(int bits) {
    return switch (bits) {
      case 8 -> "uchar";
      case 16 -> "ushort";
      case 32 -> "uint";
      default -> "ulong";
    };
  }

  static String text(String name, Property info) {
    long[] size = new long[1];
    run(name, () -> info.get(0, null, size));
    byte[] bytes = new byte[(int) size[0] + 1];
    run(name, () -> info.get(size[0], Pointer.to(bytes), null));
    return new String(bytes, StandardCharsets.UTF_8).trim();
  }

  /** Reads an unsigned property of up to 64 bits. */
  static long number(String name, Property info) {
    long[] value = new long[1];
    run(name, () -> info.get(Long.BYTES, Pointer.to(value), null));
    return value[0];
  }
}
