package io.ghist.compute.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.ghist.compute.opencl.DeviceSort.Cuts;
import io.ghist.compute.opencl.DeviceSort.LongMethod;
import io.ghist.compute.opencl.DeviceSort.Records;
import io.ghist.compute.opencl.DeviceSort.ShortMethod;
import io.ghist.data.ColumnType;
import io.ghist.data.DeviceBuffer;
import io.ghist.testing.TestDevices;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinRowsTest {
  private static final double[][] CUTS = {{-1, 0, 2.5}, {}, {-0.0}, {-3, -2, -1, 1, 2, 2.5, 3}};
  private static final double[] VALUES = {
    Double.NEGATIVE_INFINITY, -3, -1.5, -1, -0.0, 0, 0.5, 1, 2.5, 3, Double.POSITIVE_INFINITY
  };

  private final DeviceSort sort = DeviceSort.on(TestDevices.openCl());

  @Test
  @Tag("oclgrind")
  void binsCountsAndMergesShortRows() {
    check(sort.using(ShortMethod.MERGE), 0, 1, 2, 100, 0, 33);
  }

  @Test
  void everyMethodGivesTheSameBins() {
    check(sort.using(ShortMethod.MERGE).using(LongMethod.MERGE), 5, 100_000, 0, 700);
    check(sort, 5, 100_000, 0, 700);
  }

  @ParameterizedTest
  @CsvSource({"-1, 1", "2, 1", "1, 0", "1, 3"})
  void refusesAColumnOrCutPointerOutOfRange(int column, int lastPointer) {
    try (GuardedBuffers buffers = SortChecks.buffers()) {
      Cuts cuts = new Cuts(buffers.of(0, 1, lastPointer), 2, floats(buffers, 1, 2));
      Records values = floats(buffers, 0, 5);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> sort.binRows(buffers.of(0, 2), 1, buffers.of(0, column), values, cuts))
          .withMessageContaining("the column of entry 1 must be from 0 to 1");
    }
  }

  private static void check(DeviceSort sort, int... lengths) {
    int[] pointers = HostRecords.pointers(lengths);
    int count = pointers[lengths.length];
    SplittableRandom random = new SplittableRandom(count);
    int[] columns = random.ints(count, 0, CUTS.length).toArray();
    double[] values = random.ints(count, 0, VALUES.length).mapToDouble(i -> VALUES[i]).toArray();
    int[] firstBins = HostRecords.pointers(Stream.of(CUTS).mapToInt(c -> c.length + 1).toArray());
    int[] bins = new int[count];
    int[] hits = new int[firstBins[CUTS.length]];
    for (int i = 0; i < count; i++) {
      double value = values[i];
      bins[i] = firstBins[columns[i]];
      bins[i] += (int) Arrays.stream(CUTS[columns[i]]).filter(cut -> cut <= value).count();
      hits[bins[i]]++;
    }
    IntStream.range(0, lengths.length)
        .forEach(row -> Arrays.sort(bins, pointers[row], pointers[row + 1]));

    try (GuardedBuffers buffers = SortChecks.buffers()) {
      Cuts cuts =
          new Cuts(
              buffers.of(HostRecords.pointers(Stream.of(CUTS).mapToInt(c -> c.length).toArray())),
              CUTS.length,
              floats(buffers, Stream.of(CUTS).flatMapToDouble(Arrays::stream).toArray()));
      DeviceBuffer entries = buffers.of(columns);
      try (DeviceBuffer hitCounts =
          sort.binRows(
              buffers.of(pointers), lengths.length, entries, floats(buffers, values), cuts)) {
        assertThat(GuardedBuffers.ints(entries, count)).isEqualTo(bins);
        assertThat(GuardedBuffers.ints(hitCounts, cuts.bins())).isEqualTo(hits);
      }
    }
  }

  private static Records floats(GuardedBuffers buffers, double... numbers) {
    int[] bits = Arrays.stream(numbers).mapToInt(x -> Float.floatToIntBits((float) x)).toArray();
    return Records.of(buffers.of(bits), ColumnType.FLOAT32, numbers.length);
  }
}
