package io.ghist;

import io.ghist.compute.Backend;
import io.ghist.compute.Features;
import io.ghist.compute.cpu.CpuBackend;
import io.ghist.compute.opencl.OpenClBackend;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.compute.opencl.OpenClDevices;

/** Chooses between the CPU and a GPU by estimates, in nanoseconds, from docs/performance.md. */
final class AutoDevice {
  private static final double CPU_PER_ENTRY_AND_THREAD = 4.5;

  /** Loading the driver, making a context and building the kernels. */
  private static final double GPU_START = 1.2e9;

  private static final double GPU_PER_BUILD = 2e6;

  /** The host's share of finding one feature's cuts. */
  private static final double GPU_PER_FEATURE_AND_THREAD = 1e5;

  /** Bytes go no faster than the bus carries them, nor than the threads stage them. */
  private static final double BUS_PER_BYTE = 0.04;

  private static final double STAGING_PER_BYTE_AND_THREAD = 0.2;

  private AutoDevice() {}

  static Backend choose(Features input, int threads) {
    // Even asking whether there is a GPU is slow, so that waits until one could win.
    boolean started =
        OpenClDevices.areListed()
            && OpenClDevices.bestGpu().filter(OpenClDevice::isOpen).isPresent();
    int cores = Math.min(threads, Runtime.getRuntime().availableProcessors());
    if (!gpuWins(input.rows(), input.count(), input.rowBytes(), cores, started)) {
      return new CpuBackend();
    }
    return OpenClDevices.bestGpu().<Backend>map(OpenClBackend::new).orElseGet(CpuBackend::new);
  }

  static boolean gpuWins(long rows, int features, long rowBytes, int cores, boolean started) {
    double cpu = (double) rows * features * CPU_PER_ENTRY_AND_THREAD / cores;
    double perByte = Math.max(BUS_PER_BYTE, STAGING_PER_BYTE_AND_THREAD / cores);
    double gpu =
        (started ? 0 : GPU_START)
            + GPU_PER_BUILD
            + features * GPU_PER_FEATURE_AND_THREAD / cores
            + (double) rows * (rowBytes + features) * perByte;
    return gpu < cpu;
  }
}
