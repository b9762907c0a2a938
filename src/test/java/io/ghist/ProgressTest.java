package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.Table;
import io.ghist.support.Phase;
import io.ghist.support.ProgressListener;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.Recorder;
import io.ghist.testing.Samples;
import io.ghist.testing.TestDevices;
import java.util.Comparator;

class ProgressTest {
  private final Table table = Samples.everyType(100_000);

  @OnBothBackEnds
  void phasesComeInOrderAndOnlyAdvance(TestDevices device) {
    Recorder heard = new Recorder();
    device.builder().listener(heard).build().index(table).close();
    assertThat(heard.devices).hasSize(1);
    assertThat(heard.steps)
        .isSortedAccordingTo(
            Comparator.comparing(Recorder.Step::phase).thenComparingDouble(Recorder.Step::fraction))
        .contains(new Recorder.Step(Phase.CUTS, 0), new Recorder.Step(Phase.BINS, 0))
        .endsWith(new Recorder.Step(Phase.BINS, 1))
        .allSatisfy(step -> assertThat(step.fraction()).isBetween(0.0, 1.0));
  }

  @OnBothBackEnds
  void aListenersExceptionEndsTheBuild(TestDevices device) {
    RuntimeException enough = new IllegalStateException("enough");
    ProgressListener listener =
        (_, fraction) -> {
          if (fraction > 0) {
            throw enough;
          }
        };
    GHist ghist = device.builder().listener(listener).build();
    assertThatThrownBy(() -> ghist.index(table)).isSameAs(enough);
  }
}
