package io.ghist.compute.opencl;

import io.ghist.support.Internal;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;

/** Finds the OpenCL devices of all platforms, once per process. */
public final class OpenClDevices {

  private record Found(List<OpenClDevice> devices, String whyNone) {}

  private static @Nullable Found found;

  private OpenClDevices() {}

  /** Returns every device in the drivers' order; none if there is no OpenCL runtime. */
  public static List<OpenClDevice> all() {
    return find().devices;
  }

  /** Returns the best GPU on any platform, if there is one. */
  public static Optional<OpenClDevice> bestGpu() {
    return all().stream().filter(OpenClDevice::isGpu).max(merit());
  }

  /** Returns the best GPU, or else the best device of another type, if there is one. */
  public static Optional<OpenClDevice> best() {
    return all().stream().max(merit());
  }

  /** Says, for a message, which devices there are or why there is none. */
  @Internal
  public static String describe() {
    List<String> names = all().stream().map(OpenClDevice::name).toList();
    return names.isEmpty() ? find().whyNone : "OpenCL has only " + String.join(", ", names);
  }

  /** Returns whether the drivers are loaded, which can take most of a second. */
  @Internal
  public static synchronized boolean areListed() {
    return found != null;
  }

  /** GPUs first, then those with memory of their own, then the most compute units times clock. */
  @SuppressWarnings("deprecation") // OpenCL has no newer way to ask this.
  private static Comparator<OpenClDevice> merit() {
    return Comparator.comparing(OpenClDevice::isGpu)
        .thenComparing(device -> device.info(CL.CL_DEVICE_HOST_UNIFIED_MEMORY) == 0)
        .thenComparingLong(
            device -> device.computeUnits() * device.info(CL.CL_DEVICE_MAX_CLOCK_FREQUENCY));
  }

  private static synchronized Found find() {
    if (found == null) {
      try {
        checkLoader();
        found =
            new Found(SignalGuard.around(OpenClDevices::list), "no OpenCL driver reports a device");
      } catch (LinkageError e) {
        found = new Found(List.of(), "no OpenCL runtime is installed");
      }
    }
    return found;
  }

  /** JOCL would find the same out, but prints its attempts to standard output. */
  private static void checkLoader() {
    if ("Linux".equals(System.getProperty("os.name"))
        && !canLoad("libOpenCL.so.1")
        && !canLoad("libOpenCL.so")) {
      throw new UnsatisfiedLinkError("libOpenCL");
    }
  }

  @SuppressWarnings("restricted")
  private static boolean canLoad(String library) {
    try {
      return SymbolLookup.libraryLookup(library, Arena.global())
          .find("clGetPlatformIDs")
          .isPresent();
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  static List<OpenClDevice> list() {
    List<OpenClDevice> devices = new ArrayList<>();
    for (cl_platform_id platform :
        ids("clGetPlatformIDs", CL::clGetPlatformIDs, cl_platform_id[]::new)) {
      Lister<cl_device_id> lister =
          (size, ids, count) ->
              CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, size, ids, count);
      for (cl_device_id id : ids("clGetDeviceIDs", lister, cl_device_id[]::new)) {
        devices.add(new OpenClDevice(platform, id));
      }
    }
    return List.copyOf(devices);
  }

  private interface Lister<T> {
    int list(int size, T @Nullable [] ids, int @Nullable [] count);
  }

  /** A driver without hardware answers with an error, which must not hide the other drivers. */
  private static <T> T[] ids(String name, Lister<T> lister, IntFunction<T[]> newArray) {
    int[] count = new int[1];
    if (Cl.status(name, () -> lister.list(0, null, count)) != CL.CL_SUCCESS || count[0] == 0) {
      return newArray.apply(0);
    }
    T[] ids = newArray.apply(count[0]);
    Cl.run(name, () -> lister.list(ids.length, ids, null));
    return ids;
  }
}
