package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.compute.opencl.OpenClBackend;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.testing.Columns;
import io.ghist.testing.Indexes;
import io.ghist.testing.Reference;
import io.ghist.testing.Shape;
import io.ghist.testing.TestDevices;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every back end gives the reference's result. {@code -Dghist.seeds=N} tries more tables. */
class BackEndPropertyTest {
  private static final int[] ROWS = {
    1, 2, 7, 63, 64, 65, 257, 2047, 2049, 4097, 16385, 20000, 33333, 70001
  };
  private static final int[] BINS = {2, 3, 4, 16, 64, 255, 255, 255, 256, 257, 1000};

  /** A random table, with whole weights in the column "w" unless they are null. */
  private record Case(Table table, long[] weights, double missing, int maxBins) {
    static Case random(int seed, int rows) {
      SplittableRandom random = new SplittableRandom(seed);
      List<ColumnType> types =
          Stream.of(ColumnType.values())
              .filter(type -> seed % 2 == 0 || !type.hasWideKeys())
              .toList();
      List<Column> columns = new ArrayList<>();
      for (int f = random.nextInt(1, rows < 5000 ? 80 : 10); f > 0; f--) {
        ColumnType type =
            types.get(random.nextBoolean() ? types.size() - 1 : random.nextInt(types.size()));
        Shape shape = List.of(Shape.values()).get(random.nextInt(Shape.values().length));
        double nulls = new double[] {0, 0, 0, 0.001, 0.3, 0.3, 1}[random.nextInt(7)];
        columns.add(Columns.random(f + " " + type + " " + shape, type, shape, rows, nulls, random));
      }
      long[] weights = null;
      if (seed % 3 == 0) {
        weights = random.longs(rows, 0, random.nextBoolean() ? 4 : 1L << 36).toArray();
        weights[random.nextInt(rows)] += random.nextBoolean() ? 1 : 50L * rows;
        columns.add(Column.of("w", weights));
      }
      double missing = seed % 5 == 0 ? (random.nextBoolean() ? 0 : -999) : Double.NaN;
      return new Case(Table.of(columns), weights, missing, BINS[random.nextInt(BINS.length)]);
    }

    GHist.Builder configure(GHist.Builder builder) {
      return (weights == null ? builder : builder.weight("w")).maxBins(maxBins).missing(missing);
    }

    void check(GHistIndexMatrix index) {
      assertThat(index.features()).isEqualTo(table.columns().size() - (weights == null ? 0 : 1));
      Reference.check(index, table, weights, missing, maxBins);
    }
  }

  static Stream<Arguments> seeds() {
    return Stream.of(TestDevices.values())
        .flatMap(
            device ->
                IntStream.range(0, Integer.getInteger("ghist.seeds", 90))
                    .mapToObj(seed -> Arguments.of(device, seed)));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomTablesAtAnyThreadCountAndBatchSize(TestDevices device, int seed) {
    SplittableRandom random = new SplittableRandom(~seed);
    Case input = Case.random(seed, ROWS[random.nextInt(ROWS.length)]);
    GHist.Builder builder = input.configure(device.builder());
    Table batched =
        Columns.inBatches(input.table, new int[] {3, 100, 1001, 8192}[random.nextInt(4)]);
    try (GHistIndexMatrix index = builder.threads(1).build().index(input.table);
        GHistIndexMatrix again = builder.threads(random.nextInt(2, 18)).build().index(batched);
        GHistIndexMatrix applied = builder.build().index(batched, index.cuts())) {
      input.check(index);
      assertThat(Indexes.contents(again)).isEqualTo(Indexes.contents(index));
      assertThat(Indexes.contents(applied)).isEqualTo(Indexes.contents(index));
    }
  }

  @ParameterizedTest
  @CsvSource({"CPU, 2000", "CPU, 9000", "OPENCL, 9000"})
  void manyBinsOnEitherSideOfSortingWhole(TestDevices device, int maxBins) {
    SplittableRandom random = new SplittableRandom(maxBins);
    Table table =
        Table.of(
            Stream.of(Shape.NORMAL, Shape.ZIPF, Shape.ZEROS_IN_MIDDLE, Shape.CLUSTERS)
                .map(
                    shape ->
                        Columns.random(shape.name(), ColumnType.FLOAT32, shape, 400_000, 0, random))
                .toList());
    try (GHistIndexMatrix index = device.builder().maxBins(maxBins).build().index(table)) {
      Reference.check(index, table, null, Double.NaN, maxBins);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "CPU, FLOAT32",
    "CPU, FLOAT64",
    "CPU, INT64",
    "OPENCL, FLOAT32",
    "OPENCL, FLOAT64",
    "OPENCL, INT64"
  })
  void everyShapeAtALengthThatTakesSeveralRounds(TestDevices device, ColumnType type) {
    SplittableRandom random = new SplittableRandom(1);
    Table table =
        Table.of(
            Stream.of(Shape.values())
                .map(shape -> Columns.random(shape.name(), type, shape, 150_000, 0, random))
                .toList());
    try (GHistIndexMatrix index = device.builder().build().index(table)) {
      Reference.check(index, table, null, Double.NaN, 255);
      assertThat(index.bits()).isEqualTo(8);
    }
  }

  @ParameterizedTest
  @EnumSource
  void oneLongWeightedColumnSharedAmongThreads(TestDevices device) {
    SplittableRandom random = new SplittableRandom(2);
    long[] weights = random.longs(1_200_000, 0, 1L << 30).toArray();
    Column values =
        Columns.random("x", ColumnType.FLOAT64, Shape.CLUSTERS, weights.length, 0.1, random);
    Case input = new Case(Table.of(values, Column.of("w", weights)), weights, Double.NaN, 255);
    try (GHistIndexMatrix index =
        input.configure(device.builder()).threads(5).build().index(input.table)) {
      input.check(index);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "CPU, 5000, 16", "CPU, 65536, 32", "CPU, 70000, 32", "CPU, 16777216, 32",
    "OPENCL, 5000, 16", "OPENCL, 65536, 32", "OPENCL, 70000, 32", "OPENCL, 16777216, 32"
  })
  void manyBins(TestDevices device, int maxBins, int bits) {
    SplittableRandom random = new SplittableRandom(3);
    int rows = maxBins == 70000 ? 1_500_000 : 120_000;
    Table table =
        Table.of(
            Columns.random("x", ColumnType.FLOAT64, Shape.NORMAL, rows, 0.01, random),
            Columns.random("y", ColumnType.INT8, Shape.NORMAL, rows, 0, random));
    try (GHistIndexMatrix index = device.builder().maxBins(maxBins).build().index(table)) {
      Reference.check(index, table, null, Double.NaN, maxBins);
      assertThat(index.bits()).isEqualTo(bits);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 9})
  void inputLargerThanADeviceBufferOrItsMemory(int seed) {
    OpenClDevice device = TestDevices.openCl();
    Case input = Case.random(seed, 50_001);
    long bytes =
        input.table.columns().stream()
            .mapToLong(column -> column.rows() * column.type().bytes())
            .sum();
    for (long memory : new long[] {bytes * 5 / 2, bytes / 2}) {
      Device small = new Device("small", (_, _) -> new OpenClBackend(device, memory));
      GHist ghist =
          input.configure(GHist.builder()).device(small).bits(seed % 2 == 0 ? 32 : 16).build();
      try (GHistIndexMatrix index = ghist.index(Columns.inBatches(input.table, 7001))) {
        input.check(index);
      }
    }
  }
}
