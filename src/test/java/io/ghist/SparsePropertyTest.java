package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.data.Absent;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.Table;
import io.ghist.format.IndexFile;
import io.ghist.index.DeviceIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Layout;
import io.ghist.testing.Indexes;
import io.ghist.testing.Reference;
import io.ghist.testing.SparseCase;
import io.ghist.testing.TestDevices;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Sparse input gives the reference's result for its dense table, in every form and layout. */
class SparsePropertyTest {
  private static final int[] ROWS = {1, 2, 33, 500, 4097, 70_001};
  private static final int[] BINS = {2, 3, 16, 255, 255, 256, 1000};
  private static final ColumnType[] TYPES = {
    ColumnType.FLOAT32, ColumnType.FLOAT64, ColumnType.FLOAT32, ColumnType.INT32,
    ColumnType.FLOAT64, ColumnType.INT64, ColumnType.UINT64, ColumnType.UINT32
  };

  private static final class Case {
    final SparseCase data;
    final long[] weights;
    final Absent absent;
    final double missing;
    final int maxBins;

    Case(int seed) {
      SplittableRandom random = new SplittableRandom(seed);
      int rows = ROWS[random.nextInt(ROWS.length)];
      int columns = random.nextInt(1, rows > 5000 ? 12 : rows > 500 ? 40 : 400);
      data = new SparseCase(rows, columns, TYPES[seed % TYPES.length], random);
      weights =
          seed % 3 == 0
              ? random.longs(rows, 0, random.nextBoolean() ? 4 : 1L << 36).toArray()
              : null;
      if (weights != null) {
        weights[0]++;
      }
      absent = random.nextInt(3) == 0 ? Absent.MISSING : Absent.ZERO;
      missing = seed % 5 == 0 ? (random.nextBoolean() ? 0 : -999) : Double.NaN;
      maxBins = BINS[random.nextInt(BINS.length)];
    }

    GHist.Builder builder(TestDevices device) {
      GHist.Builder builder = device.builder().absent(absent).missing(missing).maxBins(maxBins);
      return weights == null ? builder : builder.weight("w");
    }

    Table sparse(SparseCase.Form form) {
      return weights == null
          ? Table.of(data.matrix(form))
          : Table.of(data.matrix(form), Column.of("w", weights));
    }

    Table dense() {
      List<Column> columns = new ArrayList<>(data.dense(absent));
      if (weights != null) {
        columns.add(Column.of("w", weights));
      }
      return Table.of(columns);
    }

    void check(GHistIndexMatrix index) {
      Reference.check(index, dense(), weights, missing, maxBins);
      for (long row = 0; row < index.rows(); row += 1 + index.rows() / 50) {
        long at = row;
        assertThat(index.row(row))
            .isEqualTo(IntStream.range(0, index.features()).map(f -> index.bin(at, f)).toArray());
      }
    }
  }

  @TempDir Path folder;

  static Stream<Arguments> seeds() {
    return Stream.of(TestDevices.values())
        .flatMap(
            device ->
                IntStream.range(0, Integer.getInteger("ghist.seeds", 48))
                    .mapToObj(seed -> Arguments.of(device, seed)));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyFormGivesTheSameBytes(TestDevices device, int seed) {
    Case input = new Case(seed);
    GHist plain = input.builder(TestDevices.CPU).layout(Layout.SPARSE).threads(1).build();
    try (GHistIndexMatrix expected = plain.index(input.sparse(SparseCase.Form.ORDERED_ROWS))) {
      input.check(expected);
      for (SparseCase.Form form : SparseCase.Form.values()) {
        GHist ghist = input.builder(device).layout(Layout.SPARSE).threads(2 + seed % 7).build();
        Table table = input.sparse(form);
        try (GHistIndexMatrix found = ghist.index(table);
            GHistIndexMatrix applied = ghist.index(table, expected.cuts())) {
          assertThat(Indexes.contents(found)).isEqualTo(Indexes.contents(expected));
          assertThat(Indexes.contents(applied)).isEqualTo(Indexes.contents(expected));
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eitherInputGivesEitherLayoutAndAutoTheSmaller(TestDevices device, int seed) {
    Case input = new Case(seed);
    List<Object> denseLayouts = new ArrayList<>();
    for (Table table : List.of(input.dense(), input.sparse(SparseCase.Form.SHUFFLED_ROWS))) {
      try (GHistIndexMatrix dense =
              input.builder(device).layout(Layout.DENSE).build().index(table);
          GHistIndexMatrix sparse =
              input.builder(device).layout(Layout.SPARSE).build().index(table);
          GHistIndexMatrix auto = input.builder(device).build().index(table)) {
        assertThat(List.of(dense.layout(), sparse.layout()))
            .containsExactly(Layout.DENSE, Layout.SPARSE);
        input.check(sparse);
        denseLayouts.add(Indexes.contents(dense));
        assertThat(Indexes.contents(auto))
            .isEqualTo(Indexes.contents(sparse.indexBytes() < dense.indexBytes() ? sparse : dense));
        checkSaved(sparse);
        if (device == TestDevices.OPENCL && seed < 12) {
          checkOnDevice(input.builder(device), table, dense);
          checkOnDevice(input.builder(device), table, sparse);
        }
      }
    }
    assertThat(denseLayouts.get(1)).isEqualTo(denseLayouts.get(0));
  }

  private void checkSaved(GHistIndexMatrix index) {
    Path file = folder.resolve("index");
    IndexFile.write(index, file);
    IndexFile.verify(file);
    try (GHistIndexMatrix read = IndexFile.read(file)) {
      assertThat(Indexes.contents(read)).isEqualTo(Indexes.contents(index));
    }
  }

  private static void checkOnDevice(GHist.Builder builder, Table table, GHistIndexMatrix expected) {
    try (DeviceIndex found =
        builder.layout(expected.layout()).build().indexOnDevice(table, expected.cuts())) {
      assertThat(Indexes.sameBins(expected, found)).isTrue();
    }
  }
}
