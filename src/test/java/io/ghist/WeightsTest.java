package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.Column;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import io.ghist.testing.Indexes;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.Samples;
import io.ghist.testing.Shape;
import io.ghist.testing.TestDevices;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WeightsTest {
  @OnBothBackEnds
  void aWholeWeightActsAsRepeatedRows(TestDevices device) {
    SplittableRandom random = new SplittableRandom(1);
    for (Shape shape : Shape.values()) {
      double[] values =
          IntStream.range(0, 3000).mapToDouble(row -> shape.next(random, row)).toArray();
      double[] weights = random.ints(values.length, 0, 6).asDoubleStream().toArray();
      double[] repeated =
          IntStream.range(0, values.length)
              .flatMap(row -> IntStream.range(0, (int) weights[row]).map(_ -> row))
              .mapToDouble(row -> values[row])
              .toArray();
      GHist.Builder builder = device.builder().maxBins(32);
      HistogramCuts expected = builder.build().cuts(Samples.x(repeated));
      assertThat(builder.weight("w").build().cuts(table(values, weights)))
          .as("%s", shape)
          .isEqualTo(expected);
    }
  }

  @OnBothBackEnds
  void rowsOfWeightZeroAreBinnedAndCountedButMoveNoCut(TestDevices device) {
    Table table = table(new double[] {0, 1, 2, 3, 4}, new double[] {0, 9, 0, 1, 0});
    try (GHistIndexMatrix index = device.builder().weight("w").build().index(table)) {
      assertThat(index.cuts().feature(0).toDoubles()).containsExactly(3);
      assertThat(index.column(0)).containsExactly(0, 0, 0, 1, 1);
      assertThat(index.hitCounts(0)).containsExactly(3, 2);
    }
  }

  @OnBothBackEnds
  void theTiniestWeightStillCounts(TestDevices device) {
    Table table =
        table(new double[] {1, 2, 3}, new double[] {Double.MAX_VALUE, Double.MIN_VALUE, 1});
    assertThat(Indexes.bins(device.builder().weight("w"), table)).containsExactly(0, 1, 2);
  }

  @ParameterizedTest
  @ValueSource(doubles = {-1, Double.NaN, Double.POSITIVE_INFINITY})
  void aBadWeightNamesItsFirstRow(double bad) {
    double[] weights = Samples.upTo(50_000);
    weights[20_017] = bad;
    weights[49_000] = bad;
    assertThatThrownBy(
            () -> GHist.builder().weight("w").build().index(table(Samples.upTo(50_000), weights)))
        .isInstanceOf(GHistException.class)
        .hasMessageContainingAll("'w'", "row 20017");
  }

  @Test
  void weightsThatAreAllZeroAreRefused() {
    assertThatThrownBy(
            () -> GHist.builder().weight("w").build().index(table(Samples.upTo(3), new double[3])))
        .isInstanceOf(GHistException.class)
        .hasMessageContaining("0 in every row");
  }

  private static Table table(double[] values, double[] weights) {
    return Table.of(Column.of("x", values), Column.of("w", weights));
  }
}
