package io.ghist;

import static io.ghist.index.GHistIndexMatrix.MISSING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.Recorder;
import io.ghist.testing.Samples;
import io.ghist.testing.TestDevices;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

/** Cuts applied to other data than they came from. */
class SavedCutsTest {
  private static final GHist PLAIN = GHist.builder().build();

  private final HistogramCuts cuts =
      PLAIN.cuts(
          Table.of(Column.of("a", new int[] {1, 2, 3}), Column.of("b", new int[] {10, 20, 20})));
  private final Recorder heard = new Recorder();

  @OnBothBackEnds
  void columnsMatchByNameAndTheLabelMayBeAbsent(TestDevices device) {
    Table table =
        Table.of(
            Column.of("b", new int[] {99, -99}),
            Column.of("extra", new int[2]),
            Column.of("a", new int[] {-99, 99}));
    try (GHistIndexMatrix index = device.builder().label("y").build().index(table, cuts)) {
      assertThat(index.cuts()).isEqualTo(cuts);
      assertThat(index.row(0)).containsExactly(0, 1);
      assertThat(index.row(1)).containsExactly(2, 0);
      assertThat(index.label()).isEmpty();
    }
  }

  @OnBothBackEnds
  void aTableMayHaveNoRows(TestDevices device) {
    Table table = Table.of(Column.of("a", new int[0]), Column.of("b", new int[0]));
    try (GHistIndexMatrix index = device.builder().build().index(table, cuts)) {
      assertThat(index.column(0)).isEmpty();
      assertThat(index.hitCounts(0)).containsExactly(0, 0, 0);
    }
  }

  @Test
  void anAbsentFeatureIsNamed() {
    assertThatThrownBy(() -> PLAIN.index(Table.of(Column.of("a", new int[1])), cuts))
        .isInstanceOf(GHistException.class)
        .hasMessageContaining("no column 'b'");
  }

  @OnBothBackEnds
  void cutsBringTheirMissingValue(TestDevices device) {
    HistogramCuts own = GHist.builder().missing(-999).build().cuts(Samples.x(1, 2));
    try (GHistIndexMatrix index = device.builder().build().index(Samples.x(-999, 2), own)) {
      assertThat(index.column(0)).containsExactly(MISSING, 1);
    }
    assertThatThrownBy(() -> device.builder().missing(0).build().index(Samples.x(1), own))
        .isInstanceOf(GHistException.class)
        .hasMessageContaining("-999");
  }

  @OnBothBackEnds
  void floatsAndDoublesCompareAsFloats(TestDevices device) {
    Column floats = Column.of("x", new float[] {0.05f, 0.1f, 0.7f, 0.9f});
    Column doubles = Column.of("x", new double[] {0.05, 0.1, 0.7, 0.9});
    assertThat(apply(device, floats, doubles)).containsExactly(0, 1, 2, 3);
    assertThat(apply(device, doubles, floats)).containsExactly(0, 1, 2, 3);
    assertThat(heard.warnings).isEmpty();
  }

  @OnBothBackEnds
  void integersCompareExactlyWithFloats(TestDevices device) {
    long big = 1L << 53;
    assertThat(
            apply(
                device,
                Column.of("x", new long[] {0, big + 1}),
                Column.of("x", new double[] {0x1p53, 0x1p53 + 2})))
        .containsExactly(0, 1);
    assertThat(
            apply(
                device,
                Column.of("x", new double[] {-9, -1.5, 2.5}),
                Column.of("x", new int[] {-2, -1, 2, 3})))
        .containsExactly(0, 1, 1, 2);
  }

  @OnBothBackEnds
  void cutsMayLieBeyondTheColumnsType(TestDevices device) {
    Column wide = Column.of("x", new long[] {-2000, -1000, 5, 1000});
    assertThat(apply(device, wide, Column.of("x", new byte[] {-128, 5, 127})))
        .containsExactly(1, 2, 2);
    Column unsigned =
        HostColumn.wrap("x", ColumnType.UINT64, MemorySegment.ofArray(new long[] {0, 5, -1}));
    assertThat(apply(device, wide, unsigned)).containsExactly(1, 2, 3);
    assertThat(apply(device, unsigned, wide)).containsExactly(0, 0, 1, 1);
  }

  @OnBothBackEnds
  void collidingCutsKeepTheirNumbersAndAreReported(TestDevices device) {
    Column fine = Column.of("x", new double[] {0, 1, 1 + 1e-12, 2});
    assertThat(apply(device, fine, Column.of("x", new float[] {0, 1, 2}))).containsExactly(0, 2, 3);
    assertThat(heard.warnings).singleElement().asString().contains("'x'", "float32", "1 of its");
  }

  private int[] apply(TestDevices device, Column train, Column test) {
    GHist ghist = device.builder().listener(heard).build();
    try (GHistIndexMatrix index = ghist.index(Table.of(test), ghist.cuts(Table.of(train)))) {
      return index.column(0);
    }
  }
}
