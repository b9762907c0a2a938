package io.ghist.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class JobTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7})
  void nestedLoopsOfSeveralJobsRunEachTaskOnce(int threads) {
    AtomicIntegerArray runs = new AtomicIntegerArray(3 * 20 * 50);
    IntStream.range(0, 3)
        .parallel()
        .forEach(
            user -> {
              Job job = new Job(threads, (_, _) -> {});
              job.forEach(
                  20,
                  i ->
                      job.forEachInBatches(
                          50, 3, j -> runs.incrementAndGet(user * 1000 + i * 50 + j)));
            });
    assertThat(IntStream.range(0, runs.length()).map(runs::get)).containsOnly(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5})
  void everyThreadJoinsInFromTheFirstLoopOn(int threads) {
    Job job = new Job(threads, (_, _) -> {});
    for (int loop = 0; loop < 200; loop++) {
      CountDownLatch all = new CountDownLatch(threads);
      job.forEach(threads, _ -> meet(all));
      assertThat(all.getCount()).isZero();
    }
  }

  @Test
  void aFailureComesOnlyWhenNoTaskIsRunning() {
    CountDownLatch both = new CountDownLatch(2);
    AtomicBoolean finished = new AtomicBoolean();
    IntConsumer task =
        i -> {
          meet(both);
          if (i == 0) {
            throw new GHistException("first");
          }
          LockSupport.parkNanos(20_000_000);
          finished.set(true);
        };
    assertThatThrownBy(() -> new Job(2, (_, _) -> {}).forEach(2, task)).hasMessage("first");
    assertThat(finished).isTrue();
  }

  private static void meet(CountDownLatch all) {
    all.countDown();
    try {
      all.await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
