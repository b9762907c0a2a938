package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.support.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnsTest {
  @Test
  void stepsComeInOrder() {
    Turns turns = new Turns(0);
    List<Integer> steps = new ArrayList<>();
    new Job(6, (_, _) -> {})
        .forEach(2000, i -> assertThat(turns.take(i, () -> steps.add(i))).isTrue());
    assertThat(steps).isEqualTo(IntStream.range(0, 2000).boxed().toList());
  }

  @Test
  void abandoningReleasesAThreadThatWaits() {
    Turns turns = new Turns(0);
    CompletableFuture<Boolean> taken = CompletableFuture.supplyAsync(() -> turns.take(1, () -> {}));
    turns.abandon();
    assertThat(taken.join()).isFalse();
  }
}
