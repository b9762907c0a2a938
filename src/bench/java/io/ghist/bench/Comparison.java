package io.ghist.bench;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.compute.opencl.DeviceTable;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.index.BinnedIndex;
import io.ghist.index.DeviceIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Phase;
import io.ghist.testing.Indexes;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Times each of ghist's paths on one input, checks what it built, and prints it beside its peer.
 */
final class Comparison {
  private static final String COLUMNS = "  %-18s %9s %7s %7s %7s %6s %7s %6s  %s";

  private final String name;
  private final Case input;
  private final Benchmark settings;
  private final Map<String, Cost> peers = new LinkedHashMap<>();

  Comparison(String name, Case input, Benchmark settings) {
    this.name = name;
    this.input = input;
    this.settings = settings;
  }

  /** Takes a null GPU to time the CPU alone. */
  void run(OpenClDevice gpu) {
    printHeading();
    if (!settings.noPeers) {
      boolean onGpu = gpu != null && !input.isSparse();
      List<String> wanted =
          settings.peers.stream().filter(peer -> onGpu || Peers.CPU.contains(peer)).toList();
      peers.putAll(Peers.time(input, wanted, settings.seconds));
      peers.forEach(
          (peer, cost) -> print(peer, new Stopwatch.Lap(cost.millis(), Map.of()), cost, ""));
    }
    time(Device.CPU, Peers.CPU);
    try (GHistIndexMatrix expected = input.build().apply(input.builder(Device.CPU).build())) {
      if (gpu != null) {
        runOn(gpu, expected);
      }
      if (settings.auto) {
        time(Device.AUTO, List.of());
      }
      if (!settings.noReference) {
        input.check(expected);
      }
      print(
          "  an index of %.0f MB, the same on every path%s%n",
          expected.indexBytes() / 1e6, settings.noReference ? "" : " as by sort-and-search");
    }
  }

  private void printHeading() {
    Table table = input.table();
    SparseMatrix matrix = Case.matrix(table);
    print(
        "%s: %,d x %,d, %,.0f MB, %,d bins",
        name,
        table.rows(),
        matrix == null ? table.columns().size() : matrix.columns(),
        input.bytes() / 1e6,
        input.maxBins());
    print(COLUMNS, "ms", "total", "upload", "cuts", "bins", "per GB", "first", "MB", "ratio");
  }

  private void runOn(OpenClDevice gpu, GHistIndexMatrix expected) {
    time(Device.GPU, input.isSparse() ? Peers.CPU : List.of(Peers.GPU_FROM_HOST));
    GHist ghist = input.builder(Device.GPU).build();
    try (GHistIndexMatrix found = input.build().apply(ghist)) {
      check(
          expected,
          found,
          IntStream.range(0, expected.chunks().size())
              .allMatch(i -> same(expected.chunks().get(i), found.chunks().get(i))));
    }
    if (input.isSparse()) {
      return;
    }
    try (DeviceTable resident = gpu.upload(input.table())) {
      Stopwatch.Lap lap = time(Device.GPU, each -> each.indexOnDevice(resident.table()));
      print("ghist resident", lap, Cost.UNKNOWN, ratio(lap, List.of(Peers.GPU_RESIDENT)));
      try (DeviceIndex found = ghist.indexOnDevice(resident.table())) {
        check(expected, found, Indexes.sameBins(expected, found));
      }
    }
  }

  private void time(Device device, List<String> rivals) {
    Cost first =
        settings.cold
            ? FirstBuild.measure(name, settings.divisor, settings.maxBins, device, settings.threads)
            : Cost.UNKNOWN;
    Stopwatch.Lap lap = time(device, input.build()::apply);
    print("ghist " + device, lap, first, ratio(lap, rivals));
  }

  private Stopwatch.Lap time(Device device, Function<GHist, BinnedIndex> build) {
    return Stopwatch.median(
        input.builder(device).threads(settings.threads), build, settings.seconds);
  }

  private static boolean same(GHistIndexMatrix.Chunk a, GHistIndexMatrix.Chunk b) {
    return a.bins().mismatch(b.bins()) < 0
        && (a.rowPointers() == null || a.rowPointers().mismatch(b.rowPointers()) < 0);
  }

  private static void check(GHistIndexMatrix expected, BinnedIndex found, boolean sameBins) {
    boolean equal =
        sameBins
            && expected.cuts().equals(found.cuts())
            && IntStream.range(0, expected.features())
                .allMatch(f -> Arrays.equals(expected.hitCounts(f), found.hitCounts(f)));
    if (!equal) {
      throw new AssertionError("the GPU's index is not the CPU's");
    }
  }

  private String ratio(Stopwatch.Lap lap, List<String> rivals) {
    return rivals.stream()
        .filter(peers::containsKey)
        .min(Comparator.comparingDouble(peer -> peers.get(peer).millis()))
        .map(peer -> number("%.1fx ", peers.get(peer).millis() / lap.total()) + peer)
        .orElse("");
  }

  private void print(String path, Stopwatch.Lap lap, Cost first, String ratio) {
    print(
        COLUMNS,
        path,
        number("%.2f", lap.total()),
        number("%.2f", lap.phases().getOrDefault(Phase.UPLOAD, Double.NaN)),
        number("%.2f", lap.phases().getOrDefault(Phase.CUTS, Double.NaN)),
        number("%.2f", lap.phases().getOrDefault(Phase.BINS, Double.NaN)),
        number("%.1f", lap.total() / input.bytes() * 1e9),
        number("%.0f", first.firstMillis()),
        number("%.0f", first.megabytes()),
        ratio);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String number(String pattern, double value) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, pattern, value);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void print(String pattern, Object... values) {
    System.out.println(String.format(Locale.ROOT, pattern, values));
  }
}
