package io.ghist.compute.opencl;

import io.ghist.compute.opencl.DeviceSort.Records;
import java.util.function.Consumer;

/** Sorts records whose values have a size that the kernels do not carry, by way of positions. */
final class OddValues {
  private OddValues() {}

  /** Returns the size of the values that travel with the keys. */
  static int carriedBytes(Records records) {
    int bytes = records.valueBytes();
    return bytes == 0 || bytes == Long.BYTES ? bytes : Integer.BYTES;
  }

  /** Hands {@code sort} records that the kernels can carry, and makes the values follow. */
  static void sort(SortKernels numbers, Records records, Consumer<Records> sort) {
    int count = records.count();
    int bytes = records.valueBytes();
    if (carriedBytes(records) == bytes) {
      sort.accept(records);
      return;
    }
    SortKernels.Program program = numbers.program("", "permute");
    try (Temporaries memory = new Temporaries(numbers.context())) {
      ClBuffer positions = memory.allocate(count, Integer.BYTES);
      ClBuffer unsorted = memory.allocate(count, bytes);
      program.launchItems("number_positions", count, positions, count);
      sort.accept(records.withValues(positions, Integer.BYTES));
      numbers.copy(records.values(), unsorted, unsorted.byteSize());
      program.launchItems(
          "gather_values", count, positions, count, bytes, unsorted, records.values());
    }
  }
}
