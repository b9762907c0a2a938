package io.ghist.compute.opencl;

import io.ghist.compute.Binning;
import io.ghist.support.Job;
import java.util.List;

/** Launches bin.cl on rows of slices, and adds up their hit counts. */
final class BinPass {
  private static final List<String> FILES = List.of("keys.cl", "bin.cl");

  private static final int MAX_GROUP_FEATURES = 16;

  /** A tile should give each team this many strips between barriers. */
  private static final int STRIPS_PER_TEAM = 2;

  /** The fewest tiles that make up for planting a work-group's trees. */
  private static final int MIN_TILES = 2;

  /**
   * How a work-group divides its local memory.
   *
   * @param treeSize the room for one feature's cuts or hits; 0 if they stay in global memory
   */
  private record Tile(int features, int treeSize, int rows, int rowWords) {}

  private final Context context;
  private final Precision precision;
  private final Binning binning;
  private final Job job;
  private final int lanes;
  private final int features;
  private final Tile tile;
  private final DeviceCuts cuts;
  private final ClBuffer cutStarts;

  BinPass(
      Context context,
      Precision precision,
      Binning binning,
      DeviceCuts cuts,
      ClBuffer cutStarts,
      Job job) {
    this.context = context;
    this.precision = precision;
    this.binning = binning;
    this.cuts = cuts;
    this.cutStarts = cutStarts;
    this.job = job;
    lanes = Math.min(32, context.groupSize());
    features = binning.cuts().length;
    tile = planTile();
  }

  /** Bins {@code rows} rows of a slice from row {@code from} on, to byte {@code at} of a buffer. */
  void bin(Slice slice, int from, int rows, ClBuffer target, long at) {
    int groups = Math.ceilDiv(features, tile.features);
    int partRows = context.partRows(rows, groups, MIN_TILES * tile.rows);
    int localBins = tile.features * tile.treeSize;

    context
        .kernels()
        .launch(
            program(),
            "bin",
            groups,
            Math.ceilDiv(rows, partRows),
            slice.data(),
            slice.columns(),
            from,
            from + rows,
            partRows,
            cutStarts,
            cuts.keys(),
            features,
            target,
            at,
            cuts.counters(),
            cuts.labels(),
            cuts.flags(),
            tile.features,
            tile.treeSize,
            tile.rows,
            tile.rowWords,
            new Kernels.Local(localBins * precision.keyWords() * Integer.BYTES),
            new Kernels.Local(localBins * Integer.BYTES),
            new Kernels.Local(tile.rows * tile.rowWords * Integer.BYTES));
    cuts.collectHits();
    job.advance((long) rows * features);
  }

  private Kernels.Program program() {
    String options =
        " -D BIN="
            + Cl.unsigned(binning.bits())
            + " -D LANES="
            + lanes
            + " -D LOCAL_CUTS="
            + Math.min(1, tile.treeSize);
    return new Kernels.Program(FILES, precision.keyOption() + options);
  }

  /**
   * Takes as many features together as local memory has room for with their cuts, if it has any.
   */
  private Tile planTile() {
    int mostCuts = 0;
    for (long[] feature : binning.cuts()) {
      mostCuts = Math.max(mostCuts, feature.length);
    }
    int treeSize = Math.max(1, 2 * Integer.highestOneBit(mostCuts));
    for (int group = MAX_GROUP_FEATURES; group > 0; group /= 2) {
      Tile planned = planTile(group, treeSize);
      if (planned.rows > 0) {
        return planned;
      }
    }
    return planTile(MAX_GROUP_FEATURES, 0);
  }

  private Tile planTile(int maxFeatures, int treeSize) {
    int features = Math.min(maxFeatures, this.features);
    int rowWords = Math.ceilDiv(features * binning.bits(), Integer.SIZE) | 1;
    long treeWords = (long) features * treeSize * (precision.keyWords() + 1);
    long freeWords = context.localBytes() / Integer.BYTES - treeWords;
    int stripRows = lanes * Precision.ITEMS;
    int wanted = Math.ceilDiv(STRIPS_PER_TEAM * context.groupSize() / lanes, features);
    int strips = Math.clamp(freeWords / ((long) stripRows * rowWords), 0, wanted);
    return new Tile(features, treeSize, strips * stripRows, rowWords);
  }
}
