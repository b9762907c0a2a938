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
import io.ghist.testing.Reference;
import io.ghist.testing.SparseReference;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Times each of ghist's paths on one table, checks what it built, and prints it beside its peer.
 */
final class Comparison {
  private final Table table;
  private final Function<GHist, GHistIndexMatrix> build;
  private final GHist.Builder builder;
  private final Map<String, Double> peers;

  Comparison(
      Table table,
      Function<GHist, GHistIndexMatrix> build,
      GHist.Builder builder,
      Map<String, Double> peers) {
    this.table = table;
    this.build = build;
    this.builder = builder;
    this.peers = peers;
  }

  /** Takes a null GPU to time the CPU alone. */
  void run(OpenClDevice gpu, int maxBins) {
    peers.forEach((peer, millis) -> print("  %-20s %9.2f", peer, millis));
    report("ghist cpu", Stopwatch.time(builder.device(Device.CPU), build::apply), Peers.CPU);
    try (GHistIndexMatrix expected = build.apply(builder.build())) {
      if (gpu != null) {
        runOn(gpu, expected);
      }

      if (matrix(table) != null) {
        SparseReference.check(expected, matrix(table), maxBins);
      } else {
        Reference.check(expected, table, null, Double.NaN, maxBins);
      }
    }
    print("  every path has the cuts, bins and hit counts of sort-and-search%n");
  }

  /** Returns the table's sparse features, or null if it is dense. */
  static SparseMatrix matrix(Table table) {
    return table.sparse().isEmpty() ? null : table.sparse().getFirst().matrix().get();
  }

  static void printHeading(String name, Table table) {
    SparseMatrix matrix = matrix(table);
    if (matrix == null) {
      print("%s: %,d x %,d", name, table.rows(), table.columns().size());
    } else {
      print("%s: %,d x %,d, %,d entries", name, table.rows(), matrix.columns(), matrix.entries());
    }
    print(
        "  %-20s %9s %9s %9s %9s %10s  %s",
        "ms", "total", "upload", "cuts", "bins", "first run", "ratio");
  }

  private void runOn(OpenClDevice gpu, GHistIndexMatrix expected) {
    builder.device(Device.GPU);
    report(
        "ghist gpu, from host",
        Stopwatch.time(builder, build::apply),
        matrix(table) != null ? Peers.CPU : List.of(Peers.GPU_FROM_HOST));
    try (GHistIndexMatrix found = build.apply(builder.build())) {
      check(
          expected,
          found,
          IntStream.range(0, expected.chunks().size())
              .allMatch(i -> same(expected.chunks().get(i), found.chunks().get(i))));
    }
    if (matrix(table) != null) {
      return;
    }
    try (DeviceTable resident = gpu.upload(table)) {
      Stopwatch.Timing timing =
          Stopwatch.time(builder, ghist -> ghist.indexOnDevice(resident.table()));
      report("ghist gpu, resident", timing, List.of(Peers.GPU_RESIDENT));
      try (DeviceIndex found = builder.build().indexOnDevice(resident.table())) {
        check(expected, found, Indexes.sameBins(expected, found));
      }
    }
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

  private void report(String path, Stopwatch.Timing timing, List<String> rivals) {
    Stopwatch.Lap lap = timing.median();
    String ratio =
        rivals.stream()
            .filter(peers::containsKey)
            .min(Comparator.comparing(peers::get))
            .map(
                peer -> String.format(Locale.ROOT, "%.1fx %s", peers.get(peer) / lap.total(), peer))
            .orElse("no peer");
    print(
        "  %-20s %9.2f %9.2f %9.2f %9.2f %10.0f  %s",
        path,
        lap.total(),
        lap.phases().getOrDefault(Phase.UPLOAD, 0.0),
        lap.phases().get(Phase.CUTS),
        lap.phases().get(Phase.BINS),
        timing.first(),
        ratio);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void print(String pattern, Object... values) {
    System.out.println(String.format(Locale.ROOT, pattern, values));
  }
}
