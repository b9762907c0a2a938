package io.ghist.compute.opencl;

import io.ghist.compute.opencl.DeviceSort.Cuts;
import io.ghist.compute.opencl.DeviceSort.Records;
import java.util.List;

/** Launches the search for sparse entries' global bins. */
final class EntryBins {
  private EntryBins() {}

  /** Overwrites the columns, and waits to learn that all were in range. */
  static void find(
      SortKernels kernels, ClBuffer columns, Records values, Cuts cuts, ClBuffer hitCounts) {
    long pointerBytes = (cuts.features() + 1L) * Integer.BYTES;
    ClBuffer pointers =
        kernels.context().device().own(cuts.pointers(), "cut pointers", pointerBytes);
    List<Object> table = List.of(pointers, cuts.features(), cuts.values(), cuts.values().count());
    int count = values.count();
    hitCounts.clear();
    int bad =
        kernels
            .program("", "bin_entries")
            .launchChecked("bin_entries", count, columns, values, count, table, hitCounts);
    if (bad >= 0) {
      throw new IllegalArgumentException(
          "the column of entry %d must be from 0 to %d, with cut pointers that ascend up to %d"
              .formatted(bad, cuts.features() - 1, cuts.values().count()));
    }
  }
}
