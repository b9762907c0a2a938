package io.ghist.compute.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.ghist.compute.opencl.DeviceScan.Operation;
import io.ghist.data.DeviceBuffer;
import io.ghist.testing.TestDevices;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DeviceScanTest {
  /** What a call should leave at a position of a group that had these numbers. */
  private interface Rule {
    int expected(int[] group, int position);
  }

  @Test
  void sumsAtEveryAwkwardLength() {
    for (int count : HostRecords.lengthsAroundPowersOfTwo(1 << 14)) {
      checkSums(count);
    }
  }

  @Test
  void sumsThroughThreeLevelsOfTiles() {
    int tile = scans().getFirst().groupSize() << SortTuning.ITEM_BITS;
    checkSums(tile * tile + 1);
  }

  @Test
  @Tag("oclgrind")
  void sumsAcrossAFewTiles() {
    checkSums((scans().getFirst().groupSize() << (SortTuning.ITEM_BITS + 1)) + 3);
  }

  @ParameterizedTest
  @EnumSource
  @Tag("oclgrind")
  void scansAndReducesWithinGroups(Operation operation) {
    IntBinaryOperator combine =
        switch (operation) {
          case SUM -> Integer::sum;
          case MINIMUM -> (a, b) -> Integer.compareUnsigned(a, b) < 0 ? a : b;
          case MAXIMUM -> (a, b) -> Integer.compareUnsigned(a, b) > 0 ? a : b;
        };
    Rule prefix = (group, at) -> Arrays.stream(group, 0, at + 1).reduce(combine).orElseThrow();
    for (DeviceScan scan : scans()) {
      int size = scan.groupSize();
      for (int count : new int[] {0, 1, size - 1, size, 2 * size + 1}) {
        check(count, prefix, numbers -> scan.scanSubGroups(numbers, count, operation));
        check(
            count,
            prefix,
            numbers -> {
              scan.scanGroups(numbers, count, operation);
              return size;
            });
        check(
            count,
            (group, _) -> prefix.expected(group, group.length - 1),
            numbers -> {
              scan.reduceGroups(numbers, count, operation);
              return size;
            });
      }
    }
  }

  @Test
  @Tag("oclgrind")
  void broadcastsWithinGroups() {
    for (DeviceScan scan : scans()) {
      int size = scan.groupSize();
      int count = 2 * size;
      for (int position : new int[] {0, 5, size - 1}) {
        Rule rule = (group, _) -> group[position % group.length];
        check(count, rule, numbers -> scan.broadcastSubGroups(numbers, count, position));
        check(
            count,
            rule,
            numbers -> {
              scan.broadcastGroups(numbers, count, position);
              return size;
            });
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "cl_khr_fp64 cl_khr_subgroup_ballot, OpenCL 3.0 CUDA, OpenCL C 1.2, false, CL1.2",
    "cl_khr_fp64 cl_khr_subgroups, OpenCL 3.0 NEO, OpenCL C 1.2, true, CL3.0",
    "cl_khr_subgroups, OpenCL 2.0, OpenCL C 2.0, true, CL2.0",
    "cl_khr_subgroups, OpenCL 1.2, OpenCL C 1.2, false, CL1.2",
    "cl_intel_subgroups, OpenCL 1.2, OpenCL C 1.2, true, CL1.2"
  })
  void usesSubGroupsWhereTheLanguageDeclaresThem(
      String extensions, String device, String language, boolean used, String standard) {
    assertThat(SubGroups.of(extensions, device, language)).isEqualTo(new SubGroups(used, standard));
  }

  @Test
  void refusesABufferThatIsTooSmall() {
    try (GuardedBuffers buffers = SortChecks.buffers()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> scans().getFirst().exclusiveSum(buffers.of(1, 2), Integer.MAX_VALUE))
          .withMessage("numbers must have at least 8589934588 bytes, not 8");
    }
  }

  private static List<DeviceScan> scans() {
    DeviceScan scan = DeviceScan.on(TestDevices.openCl());
    return scan.usesDeviceSubGroups() ? List.of(scan, scan.withPortableSubGroups()) : List.of(scan);
  }

  private static void checkSums(int count) {
    int[] numbers = new SplittableRandom(count).ints(count).toArray();
    int[] sums = HostRecords.pointers(numbers);
    for (DeviceScan scan : scans()) {
      try (GuardedBuffers buffers = SortChecks.buffers()) {
        DeviceBuffer exclusive = buffers.of(numbers);
        DeviceBuffer inclusive = buffers.of(numbers);
        scan.exclusiveSum(exclusive, count);
        scan.inclusiveSum(inclusive, count);
        assertThat(GuardedBuffers.ints(exclusive, count)).isEqualTo(Arrays.copyOf(sums, count));
        assertThat(GuardedBuffers.ints(inclusive, count))
            .isEqualTo(Arrays.copyOfRange(sums, 1, count + 1));
      }
    }
  }

  /** Runs a call that returns the size of its groups. */
  private static void check(int count, Rule rule, ToIntFunction<DeviceBuffer> call) {
    int[] numbers = new SplittableRandom(count).ints(count).toArray();
    try (GuardedBuffers buffers = SortChecks.buffers()) {
      DeviceBuffer buffer = buffers.of(numbers);
      int size = call.applyAsInt(buffer);
      int[] expected =
          IntStream.range(0, count)
              .map(
                  i -> {
                    int start = i - i % size;
                    int end = Math.min(start + size, count);
                    return rule.expected(Arrays.copyOfRange(numbers, start, end), i - start);
                  })
              .toArray();
      assertThat(GuardedBuffers.ints(buffer, count)).isEqualTo(expected);
    }
  }
}
