package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.Table;
import io.ghist.index.DeviceIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Layout;
import io.ghist.testing.Columns;
import io.ghist.testing.Indexes;
import io.ghist.testing.Reference;
import io.ghist.testing.Shape;
import io.ghist.testing.SparseCase;
import io.ghist.testing.TestDevices;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Takes the kernels of the pipeline through sizes that Oclgrind can manage. */
@Tag("oclgrind")
class SmallKernelRunsTest {
  @ParameterizedTest
  @CsvSource({
    "FLOAT32, NORMAL, 16400, 16",
    "INT64, ROUNDED, 16400, 4",
    "FLOAT64, NORMAL, 300, 255"
  })
  void denseInput(ColumnType type, Shape shape, int rows, int maxBins) {
    SplittableRandom random = new SplittableRandom(1);
    long[] weights = random.longs(rows, 0, 4).toArray();
    Table table =
        Table.of(Columns.random("x", type, shape, rows, 0.1, random), Column.of("w", weights));
    GHist ghist =
        TestDevices.OPENCL.builder().weight("w").maxBins(maxBins).layout(Layout.SPARSE).build();
    try (GHistIndexMatrix index = ghist.index(table);
        DeviceIndex resident = ghist.indexOnDevice(table, index.cuts())) {
      Reference.check(index, table, weights, Double.NaN, maxBins);
      assertThat(Indexes.sameBins(index, resident)).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource({"FLOAT32, NORMAL", "INT64, TIMESTAMPS", "FLOAT32, ROUNDED"})
  void denseInputWithoutWeights(ColumnType type, Shape shape) {
    Table table = Table.of(Columns.random("x", type, shape, 1500, 0.1, new SplittableRandom(3)));
    try (GHistIndexMatrix index = TestDevices.OPENCL.builder().maxBins(8).build().index(table)) {
      Reference.check(index, table, null, Double.NaN, 8);
    }
  }

  @ParameterizedTest
  @CsvSource({"SHUFFLED_ROWS, SPARSE", "TRIPLES, DENSE"})
  void sparseInput(SparseCase.Form form, Layout layout) {
    SplittableRandom random = new SplittableRandom(2);
    SparseCase data = new SparseCase(70, 20, ColumnType.FLOAT32, random);
    Table table = Table.of(data.matrix(form), Column.of("w", random.longs(70, 1, 4).toArray()));
    UnaryOperator<GHist.Builder> settings =
        builder -> builder.weight("w").categorical("3").layout(layout);
    try (GHistIndexMatrix expected =
            settings.apply(TestDevices.CPU.builder()).build().index(table);
        DeviceIndex found =
            settings.apply(TestDevices.OPENCL.builder()).build().indexOnDevice(table)) {
      assertThat(found.cuts()).isEqualTo(expected.cuts());
      assertThat(Indexes.sameBins(expected, found)).isTrue();
    }
  }
}
