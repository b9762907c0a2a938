package io.ghist.compute.opencl;

/** Launches the prefix sums of 32-bit numbers, in place. The count may be up to 2^31. */
final class PrefixSum {
  private PrefixSum() {}

  static void exclusive(SortKernels kernels, ClBuffer numbers, long count) {
    scan(kernels, numbers, count, /* inclusive= */ false);
  }

  static void inclusive(SortKernels kernels, ClBuffer numbers, long count) {
    scan(kernels, numbers, count, /* inclusive= */ true);
  }

  private static void scan(SortKernels kernels, ClBuffer numbers, long count, boolean inclusive) {
    SortKernels.Program program = kernels.program("", "prefix_sum");
    int tiles = kernels.tilesFor(count);
    int unsignedCount = (int) count;
    try (ClBuffer sums = kernels.context().allocate((long) tiles * Integer.BYTES)) {
      if (tiles > 1) {
        program.launch("sum_tiles", tiles, numbers, unsignedCount, sums);
        exclusive(kernels, sums, tiles);
      }
      program.launch("scan_tiles", tiles, numbers, unsignedCount, sums, inclusive);
    }
  }
}
