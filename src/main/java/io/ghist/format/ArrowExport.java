package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Job;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes an index as an ordinary Arrow table. */
public final class ArrowExport {
  private static final int BATCH_CELLS = 1 << 21;
  private static final int MIN_BATCH_ROWS = 1 << 10;

  private ArrowExport() {}

  /**
   * Writes one unsigned column of local bins per feature, under its name and null where missing,
   * then the label, the weight and the group. If that fails, a file already at the path stays
   * whole.
   */
  public static void write(GHistIndexMatrix index, Path path) {
    AtomicFile.write(path, channel -> write(index, new Sink(channel)));
  }

  private static void write(GHistIndexMatrix index, Sink out) throws IOException {
    Set<String> names = new HashSet<>();
    List<HostColumn> carried =
        index.contents().carried().values().stream()
            .filter(column -> names.add(column.name()))
            .toList();
    ColumnType type = IpcTypes.integer(index.bits(), false);
    List<IpcWriter.Spec> specs = new ArrayList<>();
    index
        .cuts()
        .features()
        .forEach(feature -> specs.add(new IpcWriter.Spec(feature.name(), type, 0)));
    carried.forEach(column -> specs.add(new IpcWriter.Spec(column.name(), column.type(), 0)));
    IpcWriter arrow = new IpcWriter(out, specs, List.of());
    Job job = Job.quiet();
    int batchRows = Math.max(MIN_BATCH_ROWS, Integer.highestOneBit(BATCH_CELLS / index.features()));
    for (long start = 0; start < index.rows(); start += batchRows) {
      long row = start;
      int rows = (int) Math.min(batchRows, index.rows() - row);
      HostColumn.Chunk[] chunks = new HostColumn.Chunk[specs.size()];
      job.forEach(index.features(), feature -> chunks[feature] = column(index, feature, row, rows));
      try (Arena copies = Arena.ofConfined()) {
        for (int i = 0; i < carried.size(); i++) {
          chunks[index.features() + i] = carried.get(i).copy(row, rows, copies).chunks().getFirst();
        }
        arrow.writeBatch(rows, List.of(chunks));
      }
    }
    out.write(arrow.finish());
  }

  private static HostColumn.Chunk column(GHistIndexMatrix index, int feature, long row, int rows) {
    int[] bins = new int[rows];
    index.readColumn(feature, row, rows, bins);
    int size = index.bits() / 8;
    byte[] values = new byte[rows * size];
    byte[] validity = new byte[Math.ceilDiv(rows, 64) * 8];
    Arrays.fill(validity, (byte) -1);
    boolean anyMissing = false;
    for (int i = 0; i < rows; i++) {
      if (bins[i] == GHistIndexMatrix.MISSING) {
        validity[i / 8] &= (byte) ~(1 << (i % 8));
        anyMissing = true;
      } else {
        for (int b = 0; b < size; b++) {
          values[i * size + b] = (byte) (bins[i] >> (8 * b));
        }
      }
    }
    return new HostColumn.Chunk(
        rows, MemorySegment.ofArray(values), anyMissing ? MemorySegment.ofArray(validity) : null);
  }
}
