package io.ghist.compute.opencl;

import io.ghist.support.DeviceFailure;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;

/** Checks OpenCL's status codes. JOCL's switch for that is global, and so the caller's to set. */
final class Cl {
  /** An OpenCL call that reports a property: its size, or up to {@code size} bytes of it. */
  interface Property {
    int get(long size, @Nullable Pointer value, long @Nullable [] sizeOut);
  }

  private Cl() {}

  static void check(int status) {
    if (status != CL.CL_SUCCESS) {
      throw new DeviceFailure("the OpenCL device failed with " + CL.stringFor_errorCode(status));
    }
  }

  /** Runs a call that returns an object and writes its status to an array. */
  static <T> T create(Function<int[], T> call) {
    int[] status = new int[1];
    T created = call.apply(status);
    check(status[0]);
    return created;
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

  static String text(Property info) {
    long[] size = new long[1];
    check(info.get(0, null, size));
    byte[] bytes = new byte[(int) size[0] + 1];
    check(info.get(size[0], Pointer.to(bytes), null));
    return new String(bytes, StandardCharsets.UTF_8).trim();
  }

  /** Reads an unsigned property of up to 64 bits. */
  static long number(Property info) {
    long[] value = new long[1];
    check(info.get(Long.BYTES, Pointer.to(value), null));
    return value[0];
  }
}
