package io.ghist;

import static io.ghist.index.GHistIndexMatrix.MISSING;
import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.testing.Indexes;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.Samples;
import io.ghist.testing.TestDevices;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Tiny tables whose cuts and bins can be worked out by hand. */
class CutExamplesTest {
  @OnBothBackEnds
  void hundredValuesInFourBins(TestDevices device) {
    assertThat(cuts(device.builder().maxBins(4), Samples.x(Samples.upTo(100))))
        .containsExactly(25, 50, 75);
  }

  @OnBothBackEnds
  void halvesRoundDown(TestDevices device) {
    assertThat(cuts(device.builder().maxBins(4), Samples.x(Samples.upTo(10))))
        .containsExactly(2, 5, 7);
  }

  @OnBothBackEnds
  void nullIsMissing(TestDevices device) {
    HostColumn.Chunk chunk =
        new HostColumn.Chunk(
            4,
            MemorySegment.ofArray(new int[] {10, 20, 15, 30}),
            MemorySegment.ofArray(new byte[] {0b1011}));
    Table table = Table.of(new HostColumn("x", ColumnType.INT32, List.of(chunk)));
    assertThat(Indexes.bins(device.builder(), table)).containsExactly(0, 1, MISSING, 2);
  }

  @OnBothBackEnds
  void aTieWastesNoBins(TestDevices device) {
    double[] values = IntStream.range(0, 100).mapToDouble(row -> Math.max(0, row - 89)).toArray();
    try (GHistIndexMatrix index = device.builder().maxBins(4).build().index(Samples.x(values))) {
      assertThat(index.hitCounts(0)).startsWith(90).containsExactlyInAnyOrder(90, 3, 3, 4);
    }
  }

  @OnBothBackEnds
  void oneInAMillionHasItsOwnBin(TestDevices device) {
    double[] values = new double[1_000_001];
    values[654_321] = 1;
    try (GHistIndexMatrix index = device.builder().build().index(Samples.x(values))) {
      assertThat(index.hitCounts(0)).containsExactly(1_000_000, 1);
    }
  }

  @OnBothBackEnds
  void infinitiesAreValues(TestDevices device) {
    Table table = Samples.x(Double.NEGATIVE_INFINITY, 1, 2, Double.POSITIVE_INFINITY);
    assertThat(Indexes.bins(device.builder(), table)).containsExactly(0, 1, 2, 3);
  }

  @OnBothBackEnds
  void consecutiveEpochSecondsStayApart(TestDevices device) {
    Table table =
        Table.of(Column.of("x", LongStream.range(1_700_000_000, 1_700_000_100).toArray()));
    assertThat(Indexes.bins(device.builder(), table)).isEqualTo(IntStream.range(0, 100).toArray());
  }

  @OnBothBackEnds
  void hugeOrTinyEqualWeightsActAsNone(TestDevices device) {
    for (float weight : new float[] {1e38f, 1e-30f}) {
      float[] weights = new float[100];
      Arrays.fill(weights, weight);
      Table table = Table.of(Column.of("x", Samples.upTo(100)), Column.of("w", weights));
      assertThat(cuts(device.builder().maxBins(4).weight("w"), table)).containsExactly(25, 50, 75);
    }
  }

  @OnBothBackEnds
  void zerosAreEqualAndDenormalsAreNot(TestDevices device) {
    Table table = Samples.x(-Double.MIN_VALUE, -0.0, 0.0, Double.MIN_VALUE, 2 * Double.MIN_VALUE);
    assertThat(Indexes.bins(device.builder(), table)).containsExactly(0, 1, 1, 2, 3);
  }

  @OnBothBackEnds
  void aConstantOrAllMissingFeatureHasNoCut(TestDevices device) {
    assertThat(cuts(device.builder(), Samples.x(7, 7, 7))).isEmpty();
    assertThat(cuts(device.builder(), Samples.x(Double.NaN, Double.NaN))).isEmpty();
  }

  private static double[] cuts(GHist.Builder builder, Table table) {
    return builder.build().cuts(table).feature(0).toDoubles();
  }
}
