package io.ghist.format;

import io.ghist.data.HostColumn;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Writes an index as an ordinary table: Arrow IPC, Parquet or CSV. */
public final class IndexExport {
  private static final int BATCH_CELLS = 1 << 21;
  private static final int BATCH_ROWS = 1 << 16;

  /** Writes the batches of a table in one format. */
  interface Writer {
    default int batchRows(int features) {
      return ExportBatch.rowsFor(features, BATCH_CELLS, BATCH_ROWS);
    }

    /** Does what can be done while the batch before is written, and returns the rest. */
    Output prepare(ExportBatch batch);

    void finish() throws IOException;
  }

  /** Writes one batch. */
  interface Output {
    void write() throws IOException;
  }

  private interface Format {
    Writer open(Sink out, List<IpcWriter.Spec> columns, Job job) throws IOException;
  }

  private IndexExport() {}

  /**
   * Writes one unsigned column of local bins per feature, under its name and null where missing,
   * then the label, the weight and the group. If that fails, a file already at the path stays
   * whole.
   *
   * @param path ends in .arrow, .feather or .ipc for Arrow, in .parquet, or in .csv
   */
  public static void write(GHistIndexMatrix index, Path path) {
    write(index, path, Job.quiet());
  }

  static void write(GHistIndexMatrix index, Path path, Job job) {
    Format format = format(path);
    AtomicFile.write(path, channel -> write(index, format, new Sink(channel), job));
  }

  private static Format format(Path path) {
    String name = path.toString().toLowerCase(Locale.ROOT);
    return switch (name.substring(Math.max(0, name.lastIndexOf('.')))) {
      case ".arrow", ".feather", ".ipc" -> (out, columns, _) -> new ArrowTableWriter(out, columns);
      case ".csv" -> CsvTableWriter::new;
      case ".parquet" -> {
        ParquetLibrary.require("writing " + path);
        yield ParquetTableWriter::new;
      }
      default ->
          throw new GHistException(
              path + " must end in .arrow, .feather, .ipc, .parquet or .csv to name its format");
    };
  }

  private static void write(GHistIndexMatrix index, Format format, Sink out, Job job)
      throws IOException {
    Set<String> names = new HashSet<>();
    List<HostColumn> carried =
        index.contents().carried().values().stream()
            .filter(column -> names.add(column.name()))
            .toList();
    List<IpcWriter.Spec> columns = new ArrayList<>();
    for (var feature : index.cuts().features()) {
      columns.add(new IpcWriter.Spec(feature.name(), ExportBatch.binType(index), 0));
    }
    for (HostColumn column : carried) {
      columns.add(new IpcWriter.Spec(column.name(), column.type(), 0, column.meaning()));
    }
    Writer writer = format.open(out, columns, job);
    int batchRows = writer.batchRows(index.features());
    ExportBatch[] batches = new ExportBatch[2];
    Overlap.run(
        Math.ceilDiv(index.rows(), batchRows),
        job,
        at -> {
          long row = at * batchRows;
          int rows = (int) Math.min(batchRows, index.rows() - row);
          int slot = (int) (at % batches.length);
          if (batches[slot] == null) {
            batches[slot] = new ExportBatch(index, carried, rows, job);
          }
          batches[slot].load(row, rows);
          return writer.prepare(batches[slot]);
        },
        Output::write);
    writer.finish();
    out.flush();
  }
}
