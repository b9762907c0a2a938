package io.ghist.compute.opencl;

import io.ghist.compute.opencl.DeviceSort.Records;
import io.ghist.support.Sizes;

/** Launches the bitonic network on a whole list. It needs no memory and never waits. */
final class BitonicSort {
  private BitonicSort() {}

  static void sort(SortKernels kernels, Records records) {
    SortKernels.Program program = kernels.program("", "bitonic", "bitonic_list");
    int count = records.count();
    int tiles = kernels.tilesFor(count);
    program.launch("sort_tiles", tiles, records, count);
    for (int merged = kernels.tileBits() + 1; 1L << (merged - 1) < count; merged++) {
      int bits = merged;
      for (; bits > kernels.tileBits(); bits -= kernels.itemBits()) {
        long windows = Sizes.align(count, 1L << bits) >> kernels.itemBits();
        program.launchItems("merge_across_tiles", windows, records, count, bits, bits == merged);
      }
      program.launch("merge_within_tiles", tiles, records, count, bits);
    }
  }
}
