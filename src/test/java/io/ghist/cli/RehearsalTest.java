package io.ghist.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RehearsalTest {
  /** The launcher would hide a failure, and only be slower. */
  @Test
  void everyCommandSucceeds(@TempDir Path folder) throws IOException {
    assertThat(Rehearsal.perform(Path.of("src/main/rehearsal"), folder, 2)).isZero();
  }
}
