package io.ghist.bench;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Times the ways in and out, and prints a line for each. */
public final class CaseTimer implements AutoCloseable {
  /** A call to time. A result that can be closed is, within the time. */
  public interface Call<T> {
    T run() throws Exception;
  }

  /** What is done with a result or a file. */
  public interface Action<T> {
    void on(T subject) throws Exception;
  }

  /** What a case is compared with, and how many nanoseconds that takes for as much work. */
  public record Yardstick(String name, double nanos) {
    public Yardstick times(double factor) {
      return new Yardstick(name, nanos * factor);
    }
  }

  private record Timing(double first, double median) {}

  private static final int YARDSTICK_BYTES = 1 << 27;
  private static final int MIN_RUNS = 2;
  private static final double FIRST_NANOS = 3e9;
  private static final String LINE = "%-7s %-18s %10s %10s %9s  %s%n";

  private final List<String> wanted;
  private final double nanos;
  private final Path folder = Files.createTempDirectory("ghist-bench");
  private final Yardstick copy;
  private final Yardstick write;

  private String table = "";
  private boolean used;

  public CaseTimer(List<String> wanted, double seconds) throws Exception {
    this.wanted = wanted;
    nanos = seconds * 1e9;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment from = arena.allocate(YARDSTICK_BYTES);
      MemorySegment to = arena.allocate(YARDSTICK_BYTES);
      double copying = measure(() -> to.copyFrom(from), _ -> {}, _ -> {}, 0).median;
      Path file = file("plain");
      double writing = measure(() -> write(from, file), _ -> {}, Files::delete, 0).median;
      copy = new Yardstick("copy", copying / YARDSTICK_BYTES);
      write = new Yardstick("write", writing / YARDSTICK_BYTES);
    }
    System.out.printf(
        """
        %d cores. Yardsticks: "index" is the table's first case, byte for byte of input, and "apply" its case
        of that name, cell for cell. "copy" moves the result's bytes in memory (%.1f GB/s) and "write" to a new
        file (%.1f GB/s), each on one thread.

        """,
        Runtime.getRuntime().availableProcessors(), 1 / copy.nanos, 1 / write.nanos);
    System.out.printf(LINE, "Table", "Case", "First", "Warm", "Ratio", "Yardstick");
  }

  public static void require(boolean right, String what) {
    if (!right) {
      throw new AssertionError("wrong " + what);
    }
  }

  public void begin(String nextTable) {
    table = nextTable;
  }

  boolean wants(String name) {
    return wanted.isEmpty()
        || wanted.stream().anyMatch(each -> (name + "-").startsWith(each + "-"));
  }

  boolean isUnused() {
    return !used;
  }

  /** Returns a place for a file, which goes when this is closed. */
  Path file(String name) {
    return folder.resolve(name);
  }

  Yardstick copyOf(double bytes) {
    return copy.times(bytes);
  }

  /** Times a case that others are compared with, and prints it if it is wanted. */
  public <T> Yardstick standard(String name, String as, Call<T> call, Action<T> check)
      throws Exception {
    // The first case also warms up what all have in common.
    double time = used ? nanos : Math.max(nanos, FIRST_NANOS);
    Timing timing = measure(call, check, _ -> {}, time);
    Yardstick own = new Yardstick(as, timing.median);
    if (wants(name)) {
      print(name, timing, own, 1);
    }
    return own;
  }

  public <T> void time(String name, Yardstick yardstick, Call<T> call, Action<T> check)
      throws Exception {
    timeEach(name, 1, yardstick, call, check);
  }

  /** Times a call that does so many steps, each too short for the clock, and prints one's time. */
  public <T> void timeEach(String name, int steps, Yardstick ofStep, Call<T> call, Action<T> check)
      throws Exception {
    if (wants(name)) {
      print(name, measure(call, check, _ -> {}, nanos), ofStep, steps);
    }
  }

  /** Times the writing of a new file. */
  void timeWriting(String name, String fileName, Action<Path> writer, Action<Path> check)
      throws Exception {
    if (!wants(name)) {
      return;
    }
    Path file = file(fileName);
    long[] bytes = new long[1];
    Timing timing =
        measure(
            () -> {
              writer.on(file);
              return file;
            },
            check,
            written -> {
              bytes[0] = Files.size(written);
              Files.delete(written);
            },
            nanos);
    print(name, timing, write.times((double) bytes[0]), 1);
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }

  private static <T> Timing measure(Call<T> call, Action<T> check, Action<T> tidy, double nanos)
      throws Exception {
    double first = lap(call, check, tidy);
    List<Double> laps = new ArrayList<>();
    for (long start = System.nanoTime();
        laps.size() < MIN_RUNS || System.nanoTime() - start < nanos; ) {
      laps.add(lap(call, _ -> {}, tidy));
    }
    List<Double> warm = laps.stream().skip(laps.size() / 2).sorted().toList();
    return new Timing(first, warm.get((warm.size() - 1) / 2));
  }

  private static <T> double lap(Call<T> call, Action<T> check, Action<T> tidy) throws Exception {
    long start = System.nanoTime();
    T result = call.run();
    long spent = System.nanoTime() - start;
    check.on(result);
    if (result instanceof AutoCloseable open) {
      start = System.nanoTime();
      open.close();
      spent += System.nanoTime() - start;
    }
    tidy.on(result);
    return (double) spent;
  }

  private static Path write(MemorySegment bytes, Path file) throws IOException {
    try (FileChannel out =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      for (ByteBuffer rest = bytes.asByteBuffer(); rest.hasRemaining(); ) {
        out.write(rest);
      }
    }
    return file;
  }

  private void print(String name, Timing timing, Yardstick yardstick, int steps) {
    used = true;
    System.out.printf(
        LINE,
        table,
        name,
        words(timing.first / steps),
        words(timing.median / steps),
        "%.1fx".formatted(timing.median / steps / yardstick.nanos),
        yardstick.name);
  }

  private static String words(double nanos) {
    if (nanos < 1e3) {
      return "%.1f ns".formatted(nanos);
    }
    return nanos < 1e6 ? "%.1f us".formatted(nanos / 1e3) : "%.1f ms".formatted(nanos / 1e6);
  }
}
