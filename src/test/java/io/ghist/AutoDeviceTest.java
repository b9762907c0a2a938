package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.compute.Features;
import io.ghist.compute.Input;
import io.ghist.data.Column;
import io.ghist.data.KeyRange;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AutoDeviceTest {
  private static final int CORES = 16;

  @Test
  void aSmallTableStaysOnTheCpuHoweverOftenItIsBuilt() {
    AutoDevice auto = new AutoDevice();
    Input small = floats(110_000, 28);
    for (int build = 0; build < 10_000; build++) {
      assertThat(auto.wantsGpu(small, CORES, /* started= */ true)).isFalse();
    }
  }

  @Test
  void aLargeTableTakesARunningGpuAndStartsOneOnlyIfItComesAgainAndAgain() {
    Input large = floats(11_000_000, 28);
    assertThat(new AutoDevice().wantsGpu(large, CORES, /* started= */ true)).isTrue();
    AutoDevice auto = new AutoDevice();
    List<Boolean> choices =
        Stream.generate(() -> auto.wantsGpu(large, CORES, /* started= */ false)).limit(30).toList();
    assertThat(choices).startsWith(false, false).endsWith(true).isSorted();
  }

  @Test
  void fewCoresStartAGpuForOneLargeTable() {
    assertThat(new AutoDevice().wantsGpu(floats(11_000_000, 28), 1, /* started= */ false)).isTrue();
  }

  private static Input floats(int rows, int columns) {
    Features.Feature feature =
        new Features.Feature(Column.of("x", new float[rows]), KeyRange.EMPTY);
    return new Features(Collections.nCopies(columns, feature), null);
  }
}
