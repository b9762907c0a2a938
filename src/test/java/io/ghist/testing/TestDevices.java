package io.ghist.testing;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.abort;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.compute.opencl.OpenClDevices;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The back ends as a test parameter. OpenCL means the best device, which is a GPU if there is one.
 */
public enum TestDevices {
  CPU,
  OPENCL;

  private static final AtomicBoolean REPORTED = new AtomicBoolean();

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
              // Maven counts skipped tests, but keeps their reasons to its report files.
              if (!REPORTED.getAndSet(true)) {
                System.err.println("SKIPPED: every " + reason);
              }
              return abort(reason);
            });
  }
}
