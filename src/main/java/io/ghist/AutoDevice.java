package io.ghist;

import io.ghist.compute.Backend;
import io.ghist.compute.Input;
import io.ghist.compute.SparseFeatures;
import io.ghist.compute.cpu.CpuBackend;
import io.ghist.compute.opencl.OpenClBackend;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.compute.opencl.OpenClDevices;

/**
 * Chooses between the CPU and a GPU by estimates, in nanoseconds, from docs/performance.md. A GPU
 * is slow to start, so that waits for a build that repays it, or for enough smaller ones.
 */
final class AutoDevice {
  private static final double CPU_PER_ENTRY = 4.5;
  private static final double CPU_PER_BYTE = 0.6;
  private static final double CPU_PER_SPARSE_ENTRY = 45;

  /** A short column is sorted whole, and a long one costs its rounds besides its entries. */
  private static final double CPU_PER_SORTED_ENTRY = 20;

  private static final double CPU_PER_SEARCH = 300e3;

  /** Loading the driver, making a context and loading the kernels. */
  private static final double GPU_START = 0.7e9;

  private static final double GPU_PER_BUILD = 0.8e6;
  private static final double GPU_PER_SPARSE_BUILD = 2e6;

  /** What the host's threads do for a build on a GPU. */
  private static final double HOST_PER_FEATURE = 60e3;

  private static final double HOST_PER_SPARSE_ENTRY = 12;

  /** Bytes go no faster than the bus carries them, nor than the threads stage them. */
  private static final double BUS_PER_BYTE = 0.04;

  private static final double STAGING_PER_BYTE = 0.2;

  /** The bus stands idle while one thread stages this much. */
  private static final long FIRST_STAGE_BYTES = 3 << 20;

  private static final AutoDevice OF_PROCESS = new AutoDevice();

  /** The time that a running GPU would have saved so far. */
  private double forgone;

  static Backend choose(Input input, int threads) {
    // Even asking whether there is a GPU is slow, so that waits until one could win.
    boolean started =
        OpenClDevices.areListed()
            && OpenClDevices.bestGpu().filter(OpenClDevice::isOpen).isPresent();
    int cores = Math.min(threads, Runtime.getRuntime().availableProcessors());
    if (!OF_PROCESS.wantsGpu(input, cores, started)) {
      return new CpuBackend();
    }
    return OpenClDevices.bestGpu()
        .map(OpenClBackend::new)
        .filter(gpu -> !gpu.slicesSparse(input))
        .<Backend>map(gpu -> gpu)
        .orElseGet(CpuBackend::new);
  }

  synchronized boolean wantsGpu(Input input, int cores, boolean started) {
    double saving = onCpu(input, cores) - onGpu(input, cores);
    forgone += Math.max(0, saving);
    return saving > 0 && (started || forgone > GPU_START);
  }

  private static double onCpu(Input input, int cores) {
    if (input instanceof SparseFeatures) {
      return input.entries() * CPU_PER_SPARSE_ENTRY / cores;
    }
    double perFeature = Math.min(input.rows() * CPU_PER_SORTED_ENTRY, CPU_PER_SEARCH);
    return (input.entries() * CPU_PER_ENTRY
            + input.bytes() * CPU_PER_BYTE
            + input.count() * perFeature)
        / cores;
  }

  private static double onGpu(Input input, int cores) {

    if (input instanceof SparseFeatures) {
      // Sparse input comes back twice, as sorted columns and as bins.
      return GPU_PER_SPARSE_BUILD
          + input.entries() * HOST_PER_SPARSE_ENTRY / cores
          + 2 * transfer(input.bytes(), cores);
    }
    return GPU_PER_BUILD
        + input.count() * HOST_PER_FEATURE / cores
        + transfer(input.bytes(), cores)
        + transfer(input.entries(), cores);
  }

  private static double transfer(long bytes, int cores) {
    return bytes * Math.max(BUS_PER_BYTE, STAGING_PER_BYTE / cores)
        + Math.min(bytes, FIRST_STAGE_BYTES) * STAGING_PER_BYTE;
  }
}
