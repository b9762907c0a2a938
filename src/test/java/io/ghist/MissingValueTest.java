package io.ghist;

import static io.ghist.index.GHistIndexMatrix.MISSING;
import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.data.Column;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.testing.Indexes;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.Samples;
import io.ghist.testing.TestDevices;
import org.junit.jupiter.api.Test;

class MissingValueTest {
  @OnBothBackEnds
  void theNamedValueIsMissingBesideNaNAndMakesNoCut(TestDevices device) {
    try (GHistIndexMatrix index =
        device.builder().missing(-999).build().index(Samples.x(5, -999, Double.NaN, 6))) {
      assertThat(index.column(0)).containsExactly(0, MISSING, MISSING, 1);
      assertThat(index.cuts().feature(0).toDoubles()).containsExactly(6);
      assertThat(index.missingCount(0)).isEqualTo(2);
    }
  }

  @OnBothBackEnds
  void aDecimalMatchesItsNearestFloat(TestDevices device) {
    Table table = Table.of(Column.of("x", new float[] {0.1f, Math.nextUp(0.1f)}));
    assertThat(Indexes.bins(device.builder().missing(0.1), table)).containsExactly(MISSING, 0);
  }

  @OnBothBackEnds
  void zeroMatchesBothZeros(TestDevices device) {
    assertThat(Indexes.bins(device.builder().missing(0), Samples.x(-0.0, 0.0, Double.MIN_VALUE)))
        .containsExactly(MISSING, MISSING, 0);
  }

  @OnBothBackEnds
  void aLargeIntegerMatchesOnlyItself(TestDevices device) {
    Table table = Table.of(Column.of("x", new long[] {Long.MAX_VALUE - 1, Long.MAX_VALUE}));
    assertThat(Indexes.bins(device.builder().missing(Long.MAX_VALUE), table))
        .containsExactly(0, MISSING);
  }

  @OnBothBackEnds
  void aValueThatTheColumnCannotHoldMatchesNothing(TestDevices device) {
    Table table = Table.of(Column.of("x", new byte[] {-128, 0, 1, (byte) -999}));
    for (double missing : new double[] {-999, 0.5, Double.NEGATIVE_INFINITY}) {
      assertThat(Indexes.bins(device.builder().missing(missing), table))
          .containsExactly(0, 1, 2, 3);
    }
  }

  @Test
  void theLabelKeepsTheValue() {
    Table table = Table.of(Column.of("x", new int[] {1}), Column.of("y", new int[] {-999}));
    try (GHistIndexMatrix index = GHist.builder().missing(-999).label("y").build().index(table)) {
      assertThat(index.label().orElseThrow().getDouble(0)).isEqualTo(-999);
    }
  }
}
