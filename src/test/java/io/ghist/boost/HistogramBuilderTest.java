package io.ghist.boost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.GHist;
import io.ghist.data.Absent;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Layout;
import io.ghist.testing.Columns;
import io.ghist.testing.Samples;
import io.ghist.testing.Shape;
import io.ghist.testing.SparseCase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class HistogramBuilderTest {
  /** Covers both layouts and each width, a last word of every length, and several sparse chunks. */
  @ParameterizedTest
  @CsvSource({
    "DENSE, 8, 255, 1, 300",
    "DENSE, 8, 255, 5, 100000",
    "DENSE, 8, 255, 8, 999",
    "DENSE, 8, 7, 19, 70000",
    "DENSE, 8, 255, 77, 3000",
    "DENSE, 16, 1000, 3, 70000",
    "DENSE, 32, 255, 9, 500",
    "SPARSE, 16, 255, 7, 140000",
    "SPARSE, 32, 16, 3, 500"
  })
  void sumsEqualThoseOfAPlainLoop(Layout layout, int bits, int maxBins, int features, int rows) {
    SplittableRandom random = new SplittableRandom(rows + features);
    List<Column> columns = new ArrayList<>();
    for (int f = 0; f < features; f++) {
      Shape shape = List.of(Shape.values()).get(f % Shape.values().length);
      columns.add(Columns.random("f" + f, ColumnType.FLOAT32, shape, rows, f % 3 * 0.3, random));
    }
    GHist ghist = GHist.builder().layout(layout).bits(bits).maxBins(maxBins).build();
    try (GHistIndexMatrix index = ghist.index(Table.of(columns))) {
      checkSubsets(index, random);
    }
  }

  @Test
  void theLastOf256BinsIsNotTakenForMissing() {
    try (GHistIndexMatrix index =
        GHist.builder().maxBins(256).build().index(Samples.x(Samples.upTo(1000)))) {
      assertThat(index.bits()).isEqualTo(8);
      checkSubsets(index, new SplittableRandom(1));
    }
  }

  @ParameterizedTest
  @EnumSource(Absent.class)
  void absentEntriesCountWhereTheyRead(Absent absent) {
    SplittableRandom random = new SplittableRandom(2);
    SparseMatrix matrix =
        new SparseCase(5000, 40, ColumnType.FLOAT32, random).matrix(SparseCase.Form.ORDERED_ROWS);
    GHist ghist = GHist.builder().absent(absent).missing(1).layout(Layout.SPARSE).build();
    try (GHistIndexMatrix index = ghist.index(matrix)) {
      assertThat(index.missingCells()).isPositive();
      checkSubsets(index, random);
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 1e-200, 1e100})
  void roundingFollowsTheScaleAndOneOutlierSpoilsNoOtherRow(double scale) {
    double[] values = new SplittableRandom(3).doubles(100_000, scale, 2 * scale).toArray();
    values[7] = 1e5 * scale;

    Gradients gradients = Gradients.of(Arrays.stream(values).map(x -> -x).toArray(), values);

    for (int row = 0; row < values.length; row += 7) {
      assertThat(-gradients.gradient(row) / values[row]).isBetween(0.999, 1.001);
      assertThat(gradients.hessian(row) / values[row]).isBetween(0.999, 1.001);
    }
  }

  @Test
  void aTinyHessianStaysPositiveAndZeroStaysZero() {
    Gradients gradients = Gradients.of(new double[4], new double[] {1, 1e-30, 0, -0.0});

    assertThat(gradients.hessian(1)).isPositive();
    assertThat(List.of(gradients.hessian(2), gradients.hessian(3), gradients.gradient(3)))
        .containsOnly(0.0);
  }

  @Test
  void badArgumentsAreRefused() {
    assertThatThrownBy(() -> Gradients.of(new double[] {0, Double.NaN}, new double[2]))
        .hasMessageContaining("row 1");
    assertThatThrownBy(() -> Gradients.of(new double[1], new double[] {-1}))
        .hasMessageContaining("at least 0");
    try (GHistIndexMatrix index = GHist.builder().build().index(Samples.x(1, 2))) {
      HistogramBuilder builder = new HistogramBuilder(index);
      Gradients two = Gradients.of(new double[2], new double[2]);
      assertThatThrownBy(() -> builder.build(Gradients.of(new double[3], new double[3])))
          .hasMessageContaining("3 gradients");
      assertThatThrownBy(() -> builder.build(two, new int[] {2}))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(
              () ->
                  builder
                      .build(two)
                      .minus(builder.build(Gradients.of(new double[2], new double[2]))))
          .hasMessageContaining("same index and gradients");
    }
  }

  /** The gradients have heavy tails, so that the shared counters fill up at uneven places. */
  private static void checkSubsets(GHistIndexMatrix index, SplittableRandom random) {
    int count = (int) index.rows();
    Gradients gradients =
        Gradients.of(
            random.doubles(count).map(x -> Math.tan(Math.PI * (x - 0.5))).toArray(),
            random.doubles(count).map(x -> x < 0.1 ? 0 : 1 / (1.001 - x)).toArray());
    assertThat(gradients.fine).isFalse();
    int[] all = IntStream.range(0, count).toArray();
    for (int threads : new int[] {1, 5}) {
      HistogramBuilder builder = new HistogramBuilder(index, threads);
      int[] some = Arrays.stream(all).filter(row -> row % 3 == 0).toArray();
      int[] unordered = random.ints(count / 2, 0, count).toArray();
      check(builder.build(gradients), index, gradients, all);
      check(builder.build(gradients, unordered), index, gradients, unordered);
      check(builder.build(gradients, all, 5, 5), index, gradients, new int[0]);
      check(
          builder.build(gradients).minus(builder.build(gradients, some)),
          index,
          gradients,
          Arrays.stream(all).filter(row -> row % 3 != 0).toArray());
    }
  }

  /** Sums of rounded gradients are exact in doubles too. */
  private static void check(
      GradientHistogram found, GHistIndexMatrix index, Gradients gradients, int[] rows) {
    assertThat(found.gradient())
        .isEqualTo(Arrays.stream(rows).mapToDouble(gradients::gradient).sum());
    assertThat(found.hessian())
        .isEqualTo(Arrays.stream(rows).mapToDouble(gradients::hessian).sum());
    for (int f = 0; f < index.features(); f++) {
      int feature = f;
      double[] g = new double[index.cuts().feature(f).bins() + 1];
      double[] h = new double[g.length];
      for (int row : rows) {
        g[index.bin(row, f) + 1] += gradients.gradient(row);
        h[index.bin(row, f) + 1] += gradients.hessian(row);
      }
      assertThat(
              IntStream.range(-1, g.length - 1)
                  .mapToDouble(bin -> found.gradient(feature, bin))
                  .toArray())
          .isEqualTo(g);
      assertThat(
              IntStream.range(-1, g.length - 1)
                  .mapToDouble(bin -> found.hessian(feature, bin))
                  .toArray())
          .isEqualTo(h);
    }
  }
}
