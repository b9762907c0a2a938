package io.ghist.format;

import io.ghist.data.HostColumn;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Exports to an Arrow IPC file. */
final class ArrowTableWriter implements IndexExport.Writer {
  private final Sink out;
  private final int columns;
  private final IpcWriter arrow;

  ArrowTableWriter(Sink out, List<IpcWriter.Spec> columns) throws IOException {
    this.out = out;
    this.columns = columns.size();
    arrow = new IpcWriter(out, columns, List.of());
  }

  @Override
  public IndexExport.Output prepare(ExportBatch batch) {
    List<HostColumn.Chunk> chunks = IntStream.range(0, columns).mapToObj(batch::chunk).toList();
    return () -> arrow.writeBatch(batch.rows(), chunks);
  }

  @Override
  public void finish() throws IOException {
    out.write(arrow.finish());
  }
}
