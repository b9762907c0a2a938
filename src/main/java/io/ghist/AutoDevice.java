package io.ghist;

import io.ghist.compute.Backend;
import io.ghist.compute.Input;
import io.ghist.compute.SparseFeatures;
import io.ghist.compute.cpu.CpuBackend;
import io.ghist.compute.opencl.OpenClBackend;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.compute.opencl.OpenClDevices;

/** Chooses between the CPU and a GPU by estimates, in nanoseconds, from docs/performance.md. */
final class AutoDevice {
  private static final double CPU_PER_ENTRY_AND_THREAD = 4;
  private static final double CPU_PER_SPARSE_ENTRY_AND_THREAD = 25;

  /** Loading the driver, making a context and building the kernels. */
  private static final double GPU_START = 1.2e9;

  private static final double GPU_PER_BUILD = 2e6;

  /** What the rounds of one dense feature cost the host beyond those of the CPU back end. */
  private static final double GPU_PER_FEATURE_AND_THREAD = 1e5;

  /** Bytes go no faster than the bus carries them, nor than the threads stage them. */
  private static final double BUS_PER_BYTE = 0.04;

  private static final double STAGING_PER_BYTE_AND_THREAD = 0.2;

  private AutoDevice() {}

  static Backend choose(Input input, int threads) {
    // Even asking whether there is a GPU is slow, so that waits until one could win.
    boolean started =
        OpenClDevices.areListed()
            && OpenClDevices.bestGpu().filter(OpenClDevice::isOpen).isPresent();
    int cores = Math.min(threads, Runtime.getRuntime().availableProcessors());
    if (!gpuWins(input, cores, started)) {
      return new CpuBackend();
    }
    return OpenClDevices.bestGpu()
        .map(OpenClBackend::new)
        .filter(gpu -> !gpu.slicesSparse(input))
        .<Backend>map(gpu -> gpu)
        .orElseGet(CpuBackend::new);
  }

  static boolean gpuWins(Input input, int cores, boolean started) {
    boolean sparse = input instanceof SparseFeatures;
    double cpu =
        input.entries()
            * (sparse ? CPU_PER_SPARSE_ENTRY_AND_THREAD : CPU_PER_ENTRY_AND_THREAD)
            / cores;
    // Sparse input comes back twice, as sorted columns and as bins.
    double bytes = sparse ? 2.0 * input.bytes() : (double) input.bytes() + input.entries();
    double gpu =
        (started ? 0 : GPU_START)
            + GPU_PER_BUILD
            + (sparse ? 0 : input.count() * GPU_PER_FEATURE_AND_THREAD / cores)
            + bytes * Math.max(BUS_PER_BYTE, STAGING_PER_BYTE_AND_THREAD / cores);
    return gpu < cpu;
  }
}
