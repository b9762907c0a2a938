package io.ghist.format;

import io.ghist.data.Table;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.util.List;

/** Reads Parquet files as one table. This class loads without the Parquet library. */
final class ParquetFiles {
  private ParquetFiles() {}

  static Table read(
      List<InputFile> files, String source, Arena arena, ReadOptions options, Job job) {
    ParquetLibrary.require("reading " + source);
    return ParquetTable.read(files, source, arena, options, job);
  }
}
