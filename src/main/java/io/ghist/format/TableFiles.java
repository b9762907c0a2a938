package io.ghist.format;

import io.ghist.data.Categories;
import io.ghist.data.Table;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Opens CSV, ARFF, Parquet, Arrow IPC, LIBSVM and Matrix Market files as tables. The content
 * decides the format, so any name works, as do gzip and pipes. A folder stands for the parts in it.
 */
public final class TableFiles {
  private TableFiles() {}

  /** Opens one file. */
  public static OpenTable open(Path file) {
    return open(List.of(file));
  }

  /** Opens files of one format as one table, their rows in the order given. */
  public static OpenTable open(List<Path> files) {
    return open(files, ReadOptions.defaults());
  }

  /** As {@link #open(List)}, for a build with other settings than the default ones. */
  @Internal
  public static OpenTable open(List<Path> files, ReadOptions options) {
    if (files.isEmpty()) {
      throw new IllegalArgumentException("reading a table takes at least one file");
    }
    return OpenTable.owning(
        options.memory(),
        arena -> {
          FileStamps stamps = new FileStamps();
          try {
            return read(files, stamps, arena, options).checkedBy(stamps::checkUnchanged);
          } finally {
            // A change explains any failure better than the failure does itself.
            stamps.checkUnchanged();
          }
        });
  }

  private static Table read(List<Path> paths, FileStamps stamps, Arena arena, ReadOptions options) {
    List<InputFile> files = new ArrayList<>();
    for (Path path : paths) {
      for (Path part :
          Files.isDirectory(path) ? Folders.parts(path, options.warnings()) : List.of(path)) {
        stamps.add(part);
        files.add(InputFile.open(part, options.memory(), arena));
      }
    }
    FileFormat format = FileFormat.of(files, options);
    String source =
        paths.getFirst() + (paths.size() == 1 ? "" : " (with " + (paths.size() - 1) + " more)");
    Job job = options.newJob();
    Table table =
        switch (format) {
          case ARROW -> ArrowFiles.read(files, source, arena, options, job);
          case PARQUET -> ParquetFiles.read(files, source, arena, options, job);
          case CSV -> CsvFiles.read(files, source, arena, options, job);
          case ARFF -> ArffFiles.read(files, source, arena, options, job);
          case LIBSVM -> LibsvmFiles.read(files, source, arena, job);
          case MATRIX_MARKET -> MatrixMarketFiles.read(files, source, arena, job);
        };
    boolean hasText =
        format == FileFormat.CSV
            || format == FileFormat.ARFF
            || table.columns().stream().anyMatch(column -> column.meaning() instanceof Categories);
    if (!hasText) {
      options
          .missing()
          .forEach(
              text ->
                  options
                      .warnings()
                      .accept(
                          "the missing value '"
                              + text
                              + "' is no number, and "
                              + source
                              + " holds no text"));
    }
    return table;
  }
}
