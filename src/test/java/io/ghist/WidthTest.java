package io.ghist;

import static io.ghist.index.GHistIndexMatrix.MISSING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.Column;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import io.ghist.testing.Indexes;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.Samples;
import io.ghist.testing.TestDevices;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;

class WidthTest {
  @OnBothBackEnds
  void theWidthIsTheNarrowestForTheBinsAndAMissingCode(TestDevices device) {
    checkWidth(device, 255, 1, 8);
    checkWidth(device, 256, 0, 8);
    checkWidth(device, 256, 1, 16);
    checkWidth(device, 257, 0, 16);
    checkWidth(device, 65_535, 1, 16);
    checkWidth(device, 65_536, 0, 16);
    checkWidth(device, 65_536, 1, 32);
    checkWidth(device, 65_537, 0, 32);
  }

  @OnBothBackEnds
  void aMissingCellInAnotherFeatureAlsoNeedsTheCode(TestDevices device) {
    double[] holed = new double[256];
    holed[255] = Double.NaN;
    Table table = Table.of(Column.of("full", Samples.upTo(256)), Column.of("holed", holed));
    try (GHistIndexMatrix index = device.builder().maxBins(256).build().index(table)) {
      assertThat(index.bits()).isEqualTo(16);
      assertThat(index.row(255)).containsExactly(255, MISSING);
    }
  }

  @OnBothBackEnds
  void aWiderWidthHoldsTheSameBinsWithAllOnesForMissing(TestDevices device) {
    Map<Integer, byte[]> expected =
        Map.of(
            8,
            new byte[] {1, -1, 0},
            16,
            new byte[] {1, 0, -1, -1, 0, 0},
            32,
            new byte[] {1, 0, 0, 0, -1, -1, -1, -1, 0, 0, 0, 0});
    expected.forEach(
        (bits, bytes) -> {
          try (GHistIndexMatrix index =
              device.builder().bits(bits).build().index(Samples.x(9, Double.NaN, 3))) {
            assertThat(Indexes.bytes(index)).isEqualTo(bytes);
            assertThat(index.column(0)).containsExactly(1, MISSING, 0);
          }
        });
  }

  @OnBothBackEnds
  void tooNarrowAWidthIsRefused(TestDevices device) {
    GHist ghist = device.builder().maxBins(256).bits(8).build();
    assertThatThrownBy(() -> ghist.index(table(256, 1)))
        .isInstanceOf(GHistException.class)
        .hasMessageContainingAll("8 bits", "257 bins");
  }

  private static void checkWidth(TestDevices device, int distinct, int missing, int bits) {
    try (GHistIndexMatrix index =
        device.builder().maxBins(100_000).build().index(table(distinct, missing))) {
      assertThat(index.bits()).as("%d bins, %d missing", distinct, missing).isEqualTo(bits);
      assertThat(index.column(0))
          .isEqualTo(
              IntStream.range(0, distinct + missing)
                  .map(row -> row < distinct ? row : MISSING)
                  .toArray());
    }
  }

  private static Table table(int distinct, int missing) {
    double[] values = Samples.upTo(distinct + missing);
    Arrays.fill(values, distinct, values.length, Double.NaN);
    return Samples.x(values);
  }
}
