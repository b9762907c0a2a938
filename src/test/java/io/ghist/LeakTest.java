package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.UnixOperatingSystemMXBean;
import io.ghist.compute.opencl.Faults;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.support.Memory;
import io.ghist.support.Phase;
import io.ghist.support.ProgressListener;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.Samples;
import io.ghist.testing.TestDevices;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Builds that end in any way, one after another or side by side, leave nothing behind. */
class LeakTest {
  private static final List<Build> BUILDS = List.of(Build.values());
  private static final int THREADS = 8;

  /** The helpers of {@link Build}'s three threads, which may have ended before the first count. */
  private static final int HELPERS = 2;

  /** The JVM starts threads and opens files of its own. A leak would show in every few builds. */
  private static final int PASSING = 4;

  @TempDir private Path folder;

  private final Map<Build, Object> expected = new EnumMap<>(Build.class);

  @BeforeEach
  void buildOnTheCpu() {
    BUILDS.forEach(build -> expected.put(build, build.expected(folder)));
  }

  @OnBothBackEnds
  void aThousandBuilds(TestDevices backEnd) {
    leavesNothing(backEnd, () -> IntStream.range(0, 1000).forEach(i -> run(backEnd, i)));
  }

  @OnBothBackEnds
  void eightAtOnce(TestDevices backEnd) {
    leavesNothing(
        backEnd,
        () -> {
          List<Thread> threads = new CopyOnWriteArrayList<>();
          List<CompletableFuture<Void>> results = new ArrayList<>();
          for (int t = 0; t < THREADS; t++) {
            int first = t * 21;
            results.add(
                CompletableFuture.runAsync(
                    () -> IntStream.range(first, first + 21).forEach(i -> run(backEnd, i)),
                    task -> threads.add(Thread.ofPlatform().start(task))));
          }
          assertThatCode(
                  () -> {
                    for (Thread thread : threads) {
                      thread.join();
                    }
                    results.forEach(CompletableFuture::join);
                  })
              .doesNotThrowAnyException();
        });
  }

  @OnBothBackEnds
  void anInterruptLeavesMostOfASlicedPhaseUndone(TestDevices backEnd) {
    int rows = 300_000;
    SplittableRandom random = new SplittableRandom(1);
    double[] values = random.doubles(rows).toArray();
    SparseMatrix triples =
        SparseMatrix.coo(
            rows,
            50,
            IntStream.range(0, rows).toArray(),
            random.ints(rows, 0, 50).toArray(),
            values);
    Device device = Build.DENSE_SLICES.on(backEnd);
    for (Table table : List.of(Samples.x(values), Table.of(triples))) {
      Thread caller = Thread.currentThread();
      double[] reached = {0};
      ProgressListener interrupter =
          (phase, fraction) -> {
            if (phase == Phase.BINS && fraction > 0) {
              reached[0] = fraction;
              caller.interrupt();
            }
          };
      GHist ghist = GHist.builder().device(device).threads(2).listener(interrupter).build();
      assertThatThrownBy(() -> ghist.index(table)).isInstanceOf(CancellationException.class);
      assertThat(Thread.interrupted()).isTrue();
      assertThat(reached[0]).isLessThan(0.1);
    }
  }

  /** Runs build number i, which succeeds, fails or is interrupted, in any of its phases. */
  private void run(TestDevices backEnd, int i) {
    Build build = BUILDS.get(i % BUILDS.size());
    // The large builds take long to succeed, so they mostly stop.
    int stop = i / BUILDS.size() % (build == Build.STREAMED_SAVE ? 20 : 5);
    if (stop == 0) {
      assertThat(build.run(build.on(backEnd), (_, _) -> {}, folder)).isEqualTo(expected.get(build));
      return;
    }
    Thread caller = Thread.currentThread();
    boolean interrupts = stop % 2 == 0;
    Phase when = stop < 3 ? Phase.BINS : Phase.CUTS;
    ProgressListener stopper =
        (phase, _) -> {
          if (phase == when && interrupts) {
            caller.interrupt();
          } else if (phase == when) {
            throw new IllegalStateException("stop");
          }
        };
    assertThatThrownBy(() -> build.run(build.on(backEnd), stopper, folder))
        .isInstanceOf(IllegalStateException.class)
        .hasMessage(interrupts ? "interrupted" : "stop");
    assertThat(Thread.interrupted()).isEqualTo(interrupts);
  }

  private void leavesNothing(TestDevices backEnd, Runnable builds) {
    IntStream.range(0, BUILDS.size()).forEach(i -> run(backEnd, i));
    long room = room();
    long files = openFiles();
    int threads = ManagementFactory.getThreadMXBean().getThreadCount();
    if (backEnd == TestDevices.CPU) {
      builds.run();
    } else {
      try (Faults faults = new Faults(TestDevices.openCl())) {
        builds.run();
        assertThat(faults.turnIsFree()).isTrue();
        assertThat(faults.liveBuffers()).isZero();
        assertThat(faults.count("clCreateKernel")).isZero();
      }
    }
    assertThat(room()).isEqualTo(room);
    assertThat(openFiles()).isLessThanOrEqualTo(files + PASSING);
    assertThat(ManagementFactory.getThreadMXBean().getThreadCount())
        .isLessThanOrEqualTo(threads + HELPERS + PASSING);
    assertThat(folder).isEmptyDirectory();
  }

  /** Returns what arenas can still give out, which each byte that one holds takes from. */
  private static long room() {
    long room = 0;
    for (long step = 1L << 50; step > 0; step /= 2) {
      room += Memory.MACHINE.hasRoomFor(room + step) ? step : 0;
    }
    return room;
  }

  private static long openFiles() {
    return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
        ? unix.getOpenFileDescriptorCount()
        : 0;
  }
}
