package io.ghist.bench;

import io.ghist.compute.opencl.DeviceSort;
import io.ghist.compute.opencl.DeviceSort.CooMethod;
import io.ghist.compute.opencl.DeviceSort.LongMethod;
import io.ghist.compute.opencl.DeviceSort.ShortMethod;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.compute.opencl.OpenClDevices;
import io.ghist.data.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Times the device sorts beside CuPy's and PyTorch's, or beside each other, and checks each. */
public final class SortBenchmark {
  private static final String USAGE =
      """
      Usage: src/bench/run sort [--methods] [--no-peers] [--divide N]
        --methods   Time every method at every length, instead of the defaults and their peers.
        --no-peers  Time ghist alone.
        --divide N  Sort one in N of the records.""";

  private static final int LIST_RECORDS = 1 << 27;
  private static final int METHOD_RECORDS = 1 << 25;
  private static final int COO_ENTRIES = 100_000_000;
  private static final int COO_ROW_LENGTH = 100;
  private static final int COO_COLUMNS = 50_000;
  private static final long WARM_UP_NANOS = 1_500_000_000;
  private static final int[] ROW_LENGTHS = {16, 32, 64, 100, 128, 256, 512, 600, 1024};

  /** Beyond this length the quadratic and the serial methods are far behind. */
  private static final int MAX_SERIAL_LENGTH = 32;

  /** Below this length the radix sort, which gives each row a whole tile, is too. */
  private static final int MIN_RADIX_LENGTH = 1024;

  /** One of ghist's times, and the job of sort_peers.py that it is compared with. */
  private record Result(String title, String job, double millis) {}

  private record PeerTime(String job, String peer, double millis) {}

  private final OpenClDevice device;
  private final DeviceSort sort;
  private final int divisor;

  private SortBenchmark(OpenClDevice device, int divisor) {
    this.device = device;
    this.divisor = divisor;
    sort = DeviceSort.on(device);
  }

  public static void main(String[] arguments) throws IOException {
    List<String> words = new ArrayList<>(List.of(arguments));
    boolean methods = words.remove("--methods");
    boolean peers = !words.remove("--no-peers");
    boolean divided = String.join(" ", words).matches("--divide [1-9][0-9]{0,3}");
    if (!divided && !words.isEmpty()) {
      System.err.println(USAGE);
      System.exit(words.contains("--help") ? 0 : 2);
    }
    OpenClDevice device =
        OpenClDevices.best().orElseThrow(() -> new IOException(OpenClDevices.describe()));
    System.out.println(device + ", median milliseconds");
    SortBenchmark benchmark =
        new SortBenchmark(device, divided ? Integer.parseInt(words.get(1)) : 1);
    benchmark.warmUp();
    if (methods) {
      benchmark.compareMethods();
    } else {
      List<Result> results = benchmark.timeDefaults();
      report(results, peers ? timePeers(results) : List.of());
    }
  }

  /** Runs the host's side often enough for the JIT compiler, which long sorts would not. */
  private void warmUp() {
    try (SortInput input = new SortInput(device, ColumnType.INT32, 1 << 12, SortInput::mix)) {
      for (long end = System.nanoTime() + WARM_UP_NANOS; System.nanoTime() < end; ) {
        var _ = input.timeRows(sort, COO_ROW_LENGTH, false);
      }
    }
  }

  private List<Result> timeDefaults() {
    List<Result> results = new ArrayList<>();
    int count = LIST_RECORDS / divisor;
    try (SortInput input = new SortInput(device, ColumnType.INT32, count, SortInput::mix)) {
      for (int length : ROW_LENGTHS) {
        String job = "rows:" + count / length + ":" + length;
        results.add(new Result("rows of " + length, job, input.timeRows(sort, length, false)));
        results.add(new Result("  with values", job, input.timeRows(sort, length, true)));
      }
    }
    try (SortInput input =
        new SortInput(device, ColumnType.FLOAT32, count, SortBenchmark::normal)) {
      results.add(new Result("float keys", "floats:" + count, input.timeList(sort::sort, false)));
      results.add(new Result("  with values", "pairs:" + count, input.timeList(sort::sort, true)));
      double radix = input.timeList(sort.using(ShortMethod.RADIX)::sort, true);
      results.add(new Result("  by RADIX", "pairs:" + count, radix));
    }
    try (SortInput input = columns(COO_ENTRIES)) {
      int rows = input.count() / COO_ROW_LENGTH;
      String job = "coo:" + input.count() + ":" + rows + ":" + COO_COLUMNS;
      results.add(new Result("COO to CSR", job, input.timeCoo(sort, rows)));
      double bitonic = input.timeCoo(sort.using(CooMethod.BITONIC), rows);
      results.add(new Result("  by BITONIC", job, bitonic));
    }
    return results;
  }

  private void compareMethods() {
    int count = METHOD_RECORDS / divisor;
    try (SortInput input = columns(METHOD_RECORDS)) {
      compareShort(count + " column indices with values", input, true);
    }
    try (SortInput input =
        new SortInput(device, ColumnType.FLOAT32, count, SortBenchmark::normal)) {
      compareShort(count + " normal floats", input, false);
      compareLong(count + " normal floats", input, false);
    }
    try (SortInput input = new SortInput(device, ColumnType.INT32, count, SortInput::mix)) {
      compareLong(count + " uniform int32 keys with values", input, true);
    }
    try (SortInput input = new SortInput(device, ColumnType.INT64, count, SortInput::mix)) {
      compareShort(count + " uniform int64 keys", input, false);
      compareShort(count + " uniform int64 keys with values", input, true);
    }
  }

  private void compareShort(String title, SortInput input, boolean withValues) {
    printHeader(title, ShortMethod.values());
    for (int length = 2; length <= input.tileLength(sort, withValues); length *= 2) {
      System.out.printf("%9d", length);
      for (ShortMethod method : ShortMethod.values()) {
        boolean hopeless =
            switch (method) {
              case INSERTION, QUICK, ODD_EVEN -> length > MAX_SERIAL_LENGTH;
              case RADIX -> length < MIN_RADIX_LENGTH;
              case BITONIC, MERGE -> false;
            };
        printCell(hopeless ? "" : format(input.timeRows(sort.using(method), length, withValues)));
      }
      System.out.println();
    }
  }

  private void compareLong(String title, SortInput input, boolean withValues) {
    printHeader(title, LongMethod.values());
    int tile = input.tileLength(sort, withValues);
    for (int length = 2 * tile; length <= input.count(); length *= length < 32 * tile ? 2 : 4) {
      System.out.printf("%9d", length);
      for (LongMethod method : LongMethod.values()) {
        printCell(format(input.timeRows(sort.using(method), length, withValues)));
      }
      System.out.println();
    }
    System.out.println(
        "bitonicSort of all: " + format(input.timeList(sort::bitonicSort, withValues)));
  }

  private SortInput columns(int count) {
    IntToLongFunction column = i -> Math.floorMod(SortInput.mix(i), COO_COLUMNS);
    return new SortInput(device, ColumnType.INT32, count / divisor, column);
  }

  /** Returns the bits of a float from the standard normal distribution, by Box and Muller. */
  private static long normal(int position) {
    long bits = SortInput.mix(position);
    double radius = Math.sqrt(-2 * Math.log(((bits >>> 32) + 1) * 0x1p-32));
    return Float.floatToIntBits((float) (radius * Math.cos((int) bits * 0x1p-31 * Math.PI)));
  }

  private static List<PeerTime> timePeers(List<Result> results) throws IOException {
    return Peers.run("sort_peers.py", results.stream().map(Result::job).distinct().toList())
        .stream()
        .map(cells -> new PeerTime(cells[0], cells[1], Double.parseDouble(cells[2])))
        .toList();
  }

  private static void report(List<Result> results, List<PeerTime> peers) {
    for (Result result : results) {
      System.out.printf("%-14s %8.2f", result.title, result.millis);
      peers.stream()
          .filter(time -> time.job.equals(result.job))
          .sorted(Comparator.comparingDouble(PeerTime::millis))
          .forEach(
              time ->
                  System.out.printf(
                      "   %-12s %7.2f %6.2fx",
                      time.peer, time.millis, time.millis / result.millis));
      System.out.println();
    }
  }

  private static void printHeader(String title, Enum<?>[] methods) {
    System.out.printf("%n%s%n%9s", title, "length");
    for (Enum<?> method : methods) {
      printCell(method.name().replace("_BUCKETS", ""));
    }
    System.out.println();
  }

  private static void printCell(String text) {
    System.out.printf("%10s", text);
  }

  private static String format(double millis) {
    return "%.2f".formatted(millis);
  }
}
