package io.ghist.format;

import io.ghist.data.Table;
import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Opens Arrow IPC, LIBSVM and Matrix Market files as tables. The content decides the format, so any
 * name works, as do gzip and pipes.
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
    return OpenTable.owning(arena -> read(files, arena, options));
  }

  private static Table read(List<Path> paths, Arena arena, ReadOptions options) {
    List<InputFile> files = new ArrayList<>();
    for (Path path : paths) {
      files.add(InputFile.open(path, arena));
    }
    InputFile first = files.getFirst();
    FileFormat format = FileFormat.of(first);
    for (InputFile file : files.subList(1, files.size())) {
      FileFormat other = FileFormat.of(file);
      if (other != format) {
        throw new GHistException(
            "%s is %s, but %s is %s; the parts of a table need the same format"
                .formatted(file.path(), other, first.path(), format));
      }
    }
    String source =
        first.path() + (files.size() == 1 ? "" : " (with " + (files.size() - 1) + " more)");
    Job job = new Job(options.threads(), (_, _) -> {});
    return switch (format) {
      case ARROW -> ArrowFiles.read(files, source, arena, options, job);
      case LIBSVM -> LibsvmFiles.read(files, source, arena, job);
      case MATRIX_MARKET -> MatrixMarketFiles.read(files, source, arena, job);
    };
  }
}
