package io.ghist.bench;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.compute.opencl.DeviceTable;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.data.Table;
import io.ghist.index.BinnedIndex;
import io.ghist.index.DeviceIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Phase;
import io.ghist.testing.Reference;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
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

      Reference.check(expected, table, null, Double.NaN, maxBins);
    }
    print("  every path has the cuts, bins and hit counts of sort-and-search%n");
  }

  static void printHeading(String name, Table table) {
    print("%s: %,d x %,d", name, table.rows(), table.columns().size());
    print(
        "  %-20s %9s %9s %9s %9s %10s  %s",
        "ms", "total", "upload", "cuts", "bins", "first run", "ratio");
  }

  private void runOn(OpenClDevice gpu, GHistIndexMatrix expected) {
    builder.device(Device.GPU);
    report(
        "ghist gpu, from host",
        Stopwatch.time(builder, build::apply),
        List.of(Peers.GPU_FROM_HOST));
    try (GHistIndexMatrix found = build.apply(builder.build())) {
      check(expected, found, i -> found.chunks().get(i).bins());
    }
    try (DeviceTable resident = gpu.upload(table)) {
      Stopwatch.Timing timing =
          Stopwatch.time(builder, ghist -> ghist.indexOnDevice(resident.table()));
      report("ghist gpu, resident", timing, List.of(Peers.GPU_RESIDENT));
      try (DeviceIndex found = builder.build().indexOnDevice(resident.table());
          Arena arena = Arena.ofShared()) {
        MemorySegment bins = arena.allocate(found.indexBytes());
        found.bins().read(0, bins);
        long rowBytes = found.indexBytes() / found.rows();
        List<GHistIndexMatrix.Chunk> chunks = expected.chunks();
        check(
            expected,
            found,
            i ->
                bins.asSlice(chunks.get(i).firstRow() * rowBytes, chunks.get(i).rows() * rowBytes));
      }
    }
  }

  private static void check(
      GHistIndexMatrix expected, BinnedIndex found, IntFunction<MemorySegment> chunks) {
    boolean equal =
        expected.cuts().equals(found.cuts())
            && IntStream.range(0, expected.features())
                .allMatch(f -> Arrays.equals(expected.hitCounts(f), found.hitCounts(f)))
            && IntStream.range(0, expected.chunks().size())
                .allMatch(i -> expected.chunks().get(i).bins().mismatch(chunks.apply(i)) < 0);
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
