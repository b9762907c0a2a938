package io.ghist.compute.opencl;

import io.ghist.compute.opencl.DeviceSort.Records;

/**
 * The rows of COO entries, and the row pointers that are made from them.
 *
 * @param numbers the kernels for counting and scanning
 */
record CooRows(SortKernels numbers, ClBuffer rowIndices, int rows, ClBuffer pointers) {
  /** Counts each row's entries into the pointers, and waits to learn that all are in range. */
  void count(int entries) {
    pointers.clear();
    int bad =
        numbers
            .program("", "coo")
            .launchChecked("count_rows", entries, rowIndices, entries, rows, pointers);
    if (bad >= 0) {
      throw new IllegalArgumentException(
          "the row index of entry %d must be at least 0 and below %d".formatted(bad, rows));
    }
  }

  /** Turns the counts into pointers, and leaves the entries as they are. */
  void scan() {
    PrefixSum.exclusive(numbers, pointers, rows + 1L);
  }

  /** Turns the counts into pointers, moves each entry to its row, and sorts the rows. */
  void scatterAndSort(SortKernels kernels, Records entries, RowSorter sorter) {
    PrefixSum.inclusive(numbers, pointers, rows + 1L);
    int count = entries.count();
    kernels
        .program("", "coo")
        .launchItems("scatter_rows", count, rowIndices, count, pointers, entries, sorter.spare());
    sorter.sort(RowClasses.Bounds.ofPointers(pointers, rows), sorter.spare());
  }
}
