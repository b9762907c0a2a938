package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.Table;
import io.ghist.format.IndexFile;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Phase;
import io.ghist.support.ProgressListener;
import io.ghist.testing.Indexes;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.Recorder;
import io.ghist.testing.Samples;
import io.ghist.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InterruptTest {
  private final Table table = Samples.everyType(20_000);

  @AfterEach
  void clearInterrupt() {
    Thread.interrupted();
  }

  @OnBothBackEnds
  void anInterruptInAnyPhaseCancelsThatBuildOnly(TestDevices device) {
    Thread caller = Thread.currentThread();
    Recorder heard = new Recorder();
    int[] expected = Indexes.bins(device.builder().listener(heard), table);
    for (Phase when : heard.steps.stream().map(Recorder.Step::phase).distinct().toList()) {
      ProgressListener interrupter =
          (phase, _) -> {
            if (phase == when) {
              caller.interrupt();
            }
          };
      assertThatThrownBy(
              () -> device.builder().listener(interrupter).build().index(table), "%s", when)
          .isInstanceOf(CancellationException.class);
      assertThat(Thread.interrupted()).as("the interrupt status stays set").isTrue();
      assertThat(Indexes.bins(device.builder(), table)).isEqualTo(expected);
    }
  }

  @Test
  void anInterruptedSaveLeavesTheEarlierFileAndNoOther(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("index.ghist"), "earlier");
    try (GHistIndexMatrix index = GHist.builder().build().index(table)) {
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> IndexFile.write(index, file))
          .isInstanceOf(CancellationException.class);
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(file).hasContent("earlier");
    assertThat(folder.toFile().list()).containsExactly("index.ghist");
  }
}
