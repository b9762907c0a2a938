package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.Column;
import io.ghist.data.Table;
import io.ghist.data.Unit;
import io.ghist.format.CutsFile;
import io.ghist.format.IndexFile;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.Recorder;
import io.ghist.testing.Samples;
import io.ghist.testing.TestDevices;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnitsTest {
  private static Table times(Unit unit, long... values) {
    return Table.of(Column.of("x", values).meaning(unit));
  }

  @OnBothBackEnds
  void theSameMomentReachesTheSameBinInEveryUnit(TestDevices device) {
    GHist ghist = device.builder().build();
    HistogramCuts days = ghist.cuts(times(Unit.DATE, -2, -1, 1, 200_000));
    try (GHistIndexMatrix index =
        ghist.index(
            times(Unit.TIMESTAMP_NS, -86_400_000_000_001L, -86_400_000_000_000L, Long.MAX_VALUE),
            days)) {
      assertThat(index.column(0)).containsExactly(0, 1, 2);
      assertThat(index.hitCounts(0)).containsExactly(1, 1, 1, 0);
    }
  }

  @OnBothBackEnds
  void cutsThatCollideInACoarserUnitKeepTheirNumbers(TestDevices device) {
    Recorder heard = new Recorder();
    GHist ghist = device.builder().listener(heard).build();
    HistogramCuts cuts = ghist.cuts(times(Unit.DURATION_MS, 0, 1001, 1500, 3000));
    try (GHistIndexMatrix index = ghist.index(times(Unit.DURATION_S, 1, 2, 3), cuts)) {
      assertThat(index.column(0)).containsExactly(0, 2, 3);
    }
    assertThat(heard.warnings)
        .singleElement()
        .asString()
        .contains("duration[s]", "1 of its duration[ms] cuts");
  }

  @Test
  void theMissingValueCountsInTheUnitOfTheCuts() {
    GHist ghist = GHist.builder().missing(-1).build();
    try (GHistIndexMatrix index =
        ghist.index(
            times(Unit.TIMESTAMP_MS, -1000, -1), ghist.cuts(times(Unit.TIMESTAMP_S, 0, 1)))) {
      assertThat(index.column(0)).containsExactly(GHistIndexMatrix.MISSING, 0);
    }
  }

  @Test
  void bareNumbersCannotMeetTheCutsOfTimes() {
    GHist ghist = GHist.builder().build();
    assertThatThrownBy(() -> ghist.index(Samples.x(1), ghist.cuts(times(Unit.TIMESTAMP_S, 0, 1))))
        .hasMessageContainingAll("numbers in column 'x'", "timestamp[s]");
  }

  @Test
  void filesKeepTheUnit(@TempDir Path folder) {
    try (GHistIndexMatrix index = GHist.builder().build().index(times(Unit.TIME_US, 5, 6))) {
      IndexFile.write(index, folder.resolve("index"));
      CutsFile.write(index, folder.resolve("json"));
    }
    for (String file : List.of("index", "json")) {
      assertThat(CutsFile.read(folder.resolve(file)).feature(0).unit()).isEqualTo(Unit.TIME_US);
    }
  }
}
