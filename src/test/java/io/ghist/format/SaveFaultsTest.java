package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.data.Column;
import io.ghist.data.Table;
import io.ghist.support.GHistException;
import io.ghist.support.Phase;
import io.ghist.testing.Samples;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Whatever happens to a save, the path holds the old file or a whole new one. */
@Timeout(120)
class SaveFaultsTest {
  private static final int ROWS = 4_000_000;

  @TempDir Path folder;
  private Path file;
  private byte[] old;

  /** Saves an index that takes many windows, and on request stops for good halfway. */
  static final class Saver {
    public static void main(String[] arguments) {
      boolean stall = Boolean.parseBoolean(arguments[1]);
      try {
        save(
            Path.of(arguments[0]),
            3,
            () -> {
              while (stall) {
                System.out.println("halfway");
                LockSupport.park();
              }
            });
      } catch (GHistException e) {
        System.out.println(e.getMessage());
      }
    }

    static void save(Path file, int bins, Runnable halfway) {
      byte[] values = new byte[ROWS];
      new SplittableRandom(1).nextBytes(values);
      AtomicBoolean passed = new AtomicBoolean();
      GHist.builder()
          .device(Device.CPU)
          .maxBins(bins)
          .memory(1 << 20)
          .temporaryFolder(file.getParent())
          .listener(
              (phase, done) -> {
                if (phase == Phase.BINS && done > 0.5 && !passed.getAndSet(true)) {
                  halfway.run();
                }
              })
          .build()
          .save(Table.of(Column.of("x", values)), file);
    }
  }

  @BeforeEach
  void saveTheOldFile() throws IOException {
    file = folder.resolve("index");
    GHist.builder().build().save(Samples.x(1, 2, 3), file);
    old = Files.readAllBytes(file);
  }

  @Test
  void aKillHalfwayLeavesTheOldFile() throws Exception {
    Process saver = start(List.of(), true);
    try (BufferedReader out = saver.inputReader()) {
      assertThat(out.readLine()).isEqualTo("halfway");
      assertThat(folder.toFile().listFiles()).anyMatch(partial -> partial.length() > ROWS / 3);
    } finally {
      saver.destroyForcibly().waitFor();
    }

    assertThat(file).hasBinaryContent(old);
    Saver.save(file, 3, () -> {});
    IndexFile.verify(file);
  }

  /** A limit on the size of a process's files fails a write as a full disk does. */
  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aFullDiskLeavesTheOldFileAndNoOther() throws Exception {
    Process saver = start(List.of("sh", "-c", "ulimit -f 2048 && exec \"$@\"", "sh"), false);
    try (BufferedReader out = saver.inputReader()) {
      assertThat(out.readLine()).startsWith("cannot write " + file);
    }
    saver.waitFor();

    checkOnlyTheOldFile();
  }

  @Test
  void anInterruptHalfwayLeavesTheOldFileAndNoOther() {
    Thread caller = Thread.currentThread();

    assertThatThrownBy(() -> Saver.save(file, 3, caller::interrupt))
        .isInstanceOf(CancellationException.class);

    assertThat(Thread.interrupted()).isTrue();
    checkOnlyTheOldFile();
  }

  @Test
  void twoWritersThatMeetHalfwayLeaveOneWholeFile() {
    CyclicBarrier meeting = new CyclicBarrier(2);
    Runnable meet =
        () -> {
          try {
            meeting.await();
          } catch (InterruptedException | BrokenBarrierException e) {
            throw new IllegalStateException(e);
          }
        };

    CompletableFuture<Void> other =
        CompletableFuture.runAsync(
            () -> Saver.save(file, 5, meet), task -> new Thread(task).start());
    Saver.save(file, 7, meet);
    other.join();

    IndexFile.verify(file);
    assertThat(CutsFile.read(file).totalBins()).isIn(5L, 7L);
    assertThat(folder.toFile().list()).containsExactly("index");
  }

  private void checkOnlyTheOldFile() {
    assertThat(file).hasBinaryContent(old);
    assertThat(folder.toFile().list()).containsExactly("index");
  }

  private Process start(List<String> prefix, boolean stall) throws IOException {
    List<String> command = new ArrayList<>(prefix);
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            Saver.class.getName(),
            file.toString(),
            Boolean.toString(stall)));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
  }
}
