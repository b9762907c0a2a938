package io.ghist.compute.opencl;

import static io.ghist.compute.opencl.SortKernels.define;

import io.ghist.compute.opencl.DeviceSort.Records;
import java.util.List;

/** Rows longer than a tile, cut into tiles as long_row.cl describes, and the passes over them. */
final class LongRows {
  private static final int SURVEY_BYTES = 24;
  private static final int ROW_BYTES = SURVEY_BYTES + 16;

  private final SortKernels kernels;
  private final Temporaries memory;
  private final int rowCount;
  private final int tileCount;
  private final ClBuffer tiles;
  private final List<ClBuffer> table;

  /** Surveys the rows. Those in order end up in {@code result}, and no pass touches them. */
  LongRows(
      SortKernels kernels,
      Temporaries memory,
      RowClasses.Batch rows,
      int tileCount,
      Records from,
      Records result) {
    this.kernels = kernels;
    this.memory = memory;
    this.tileCount = tileCount;
    rowCount = rows.count();
    tiles = memory.allocate(tileCount, RowClasses.RANGE_BYTES);
    table =
        List.of(
            memory.allocate(rowCount, ROW_BYTES), tiles, memory.allocate(tileCount, Integer.BYTES));

    ClBuffer tilesTaken = memory.zeros(1, Integer.BYTES);
    ClBuffer surveys = memory.allocate(tileCount, SURVEY_BYTES);
    SortKernels.Program program = kernels.program("", "long_row", "survey_rows");
    program.launch("cut_rows", rowCount, table, rows.ranges(), rows.first(), tilesTaken);
    program.launch("survey_tiles", tileCount, table, from, surveys);
    program.launch("survey_rows", rowCount, table, surveys);
    program.launch("retire_ordered", tileCount, table, from, result);
  }

  /** Returns the tiles as rows of their own. */
  RowClasses.Batch tiles() {
    return new RowClasses.Batch(tiles, 0, tileCount, kernels.tileBits());
  }

  /** Merges each row's sorted runs of {@code run} records in pairs. */
  void merge(Records from, Records to, int run) {
    kernels
        .program("", "long_row", "merge", "merge_rows")
        .launch("merge_tiles", tileCount, table, from, to, run);
  }

  /** Deals each row's records into buckets, and returns where in {@code to} those lie. */
  RowClasses.Bounds deal(Records from, Records to, boolean adaptive, Temporaries bucketMemory) {
    int bucketCount = tileCount * SortTuning.BUCKETS_PER_TILE;
    ClBuffer splitters = memory.allocate(bucketCount, Long.BYTES);
    ClBuffer cursors = memory.zeros(bucketCount, Integer.BYTES);
    ClBuffer buckets = bucketMemory.zeros(bucketCount, RowClasses.RANGE_BYTES);
    String options =
        define("ADAPTIVE", adaptive) + define("BUCKETS_PER_TILE", SortTuning.BUCKETS_PER_TILE);
    SortKernels.Program program =
        kernels.program(options, "long_row", "bitonic", "bucket_map", "bucket");
    program.launch("plan_buckets", rowCount, table, from, splitters);
    program.launch("count_buckets", tileCount, table, from, splitters, cursors);
    program.launch("scan_buckets", rowCount, table, cursors, buckets);
    program.launch("scatter_buckets", tileCount, table, from, to, splitters, cursors);
    return RowClasses.Bounds.ofRanges(buckets, bucketCount);
  }
}
