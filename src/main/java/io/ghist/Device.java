package io.ghist;

import io.ghist.compute.Backend;
import io.ghist.compute.Features;
import io.ghist.compute.Input;
import io.ghist.compute.cpu.CpuBackend;
import io.ghist.compute.opencl.OpenClBackend;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.compute.opencl.OpenClDevices;
import io.ghist.data.DeviceColumn;
import io.ghist.support.DeviceFailure;
import io.ghist.support.GHistException;
import java.util.List;
import java.util.Optional;

/** Where a build runs. Every device gives the same bytes. */
public final class Device {
  /** Whichever of {@link #CPU} and {@link #GPU} should finish first, start-up counted. */
  public static final Device AUTO = new Device("auto", AutoDevice::choose);

  /** The Java back end, which needs no OpenCL. */
  public static final Device CPU = new Device("cpu", (_, _) -> new CpuBackend());

  /** The best OpenCL GPU on any platform; an error without one. */
  public static final Device GPU =
      new Device("gpu", (_, _) -> required(OpenClDevices.bestGpu(), "no GPU found"));

  /** The best OpenCL device of any type; an error without one. */
  public static final Device OPENCL =
      new Device("opencl", (_, _) -> required(OpenClDevices.best(), "no OpenCL device found"));

  /** Picks the back end for an input in host memory. */
  interface Chooser {
    Backend choose(Input input, int threads);
  }

  /** The choice that takes the GPU on which an input lies, or else the best. */
  private static final String ANY_GPU = "any gpu";

  private final String name;
  private final Chooser chooser;

  Device(String name, Chooser chooser) {
    this.name = name;
    this.chooser = chooser;
  }

  /** Returns the OpenCL device at a position in {@link OpenClDevices#all}. */
  public static Device opencl(int position) {
    String name = "opencl:" + position;
    return new Device(
        name,
        (_, _) -> {
          List<OpenClDevice> all = OpenClDevices.all();
          boolean exists = position >= 0 && position < all.size();
          return required(
              exists ? Optional.of(all.get(position)) : Optional.empty(), "no device " + name);
        });
  }

  /** Reads {@code auto}, {@code cpu}, {@code gpu}, {@code opencl} or {@code opencl:N}. */
  public static Device parse(String text) {
    for (Device device : List.of(AUTO, CPU, GPU, OPENCL)) {
      if (device.name.equalsIgnoreCase(text)) {
        return device;
      }
    }
    if (text.matches("(?i)opencl:\\d{1,9}")) {
      return opencl(Integer.parseInt(text.substring(text.indexOf(':') + 1)));
    }
    throw new IllegalArgumentException(
        "the device must be auto, cpu, gpu, opencl or opencl:N, not '" + text + "'");
  }

  /** Returns the text that {@link #parse} reads. */
  @Override
  public String toString() {
    return name;
  }

  /** Returns whether a build whose device fails finishes on the CPU. */
  boolean fallsBack() {
    return name.equals(AUTO.name);
  }

  /** Returns the warning of a build that goes on on the CPU, or throws if this choice does not. */
  String fallBackFrom(DeviceFailure failure) {
    if (!fallsBack()) {
      throw failure;
    }
    return failure.problem() + "; finishing on the cpu";
  }

  /** Returns this choice narrowed to OpenCL devices. */
  Device openClOnly() {
    if (equals(CPU)) {
      throw new GHistException("an index cannot stay on device cpu; use device gpu or opencl");
    }
    return equals(AUTO) ? new Device(ANY_GPU, GPU.chooser) : this;
  }

  /** Returns the back end for an input. One that lies on a device is built there. */
  Backend backendFor(Input input, int threads) {
    if (!(input instanceof Features dense
        && dense.get(0).column() instanceof DeviceColumn resident)) {
      return chooser.choose(input, threads);
    }
    OpenClDevice home = OpenClDevice.of(resident.buffer());
    if (fallsBack() || name.equals(ANY_GPU)) {
      return new OpenClBackend(home);
    }
    if (chooser.choose(input, threads) instanceof OpenClBackend chosen
        && chosen.device().equals(home)) {
      return chosen;
    }
    throw new GHistException(
        "the input lies on " + home + ", which is not device " + name + "; use device auto");
  }

  private static Backend required(Optional<OpenClDevice> device, String problem) {
    return new OpenClBackend(
        device.orElseThrow(
            () ->
                new GHistException(
                    problem + ": " + OpenClDevices.describe() + "; use device cpu or auto")));
  }
}
