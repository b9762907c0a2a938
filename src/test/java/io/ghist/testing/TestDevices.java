package io.ghist.testing;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.abort;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.compute.opencl.OpenClDevices;

/**
 * The back ends as a test parameter. OpenCL means the best device, which is a GPU if there is one.
 */
public enum TestDevices {
  CPU,
  OPENCL;

  public GHist.Builder builder() {
    if (this == OPENCL) {
      openCl();
    }
    return GHist.builder().device(this == CPU ? Device.CPU : Device.OPENCL);
  }

  /** Returns the device for kernel tests, or skips the test with the reason that there is none. */
  public static OpenClDevice openCl() {
    return OpenClDevices.best()
        .orElseGet(
            () -> {
              String reason = "kernel test needs OpenCL, but " + OpenClDevices.describe();
              assertFalse(Boolean.getBoolean("ghist.requireOpenCl"), reason);
              return abort(reason);
            });
  }
}
