package io.ghist.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.hardwood.metadata.ColumnChunk;
import io.ghist.support.Job;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Exports to Parquet. Each batch is a row group, whose columns are encoded in parallel. */
final class ParquetTableWriter implements IndexExport.Writer {
  private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

  /** Row groups are larger than other batches, since each adds every column to the footer. */
  private static final int GROUP_CELLS = 1 << 24;

  private static final int GROUP_ROWS = 1 << 17;
  private static final int TASK_CELLS = 1 << 16;

  private final Sink out;
  private final List<IpcWriter.Spec> columns;
  private final Job job;
  private final ParquetFooter footer;

  ParquetTableWriter(Sink out, List<IpcWriter.Spec> columns, Job job) throws IOException {
    this.out = out;
    this.columns = columns;
    this.job = job;
    footer = new ParquetFooter(columns);
    out.write(MAGIC);
  }

  @Override
  public int batchRows(int features) {
    return ExportBatch.rowsFor(features, GROUP_CELLS, GROUP_ROWS);
  }

  @Override
  public IndexExport.Output prepare(ExportBatch batch) {
    int rows = batch.rows();
    ParquetChunk[] chunks = new ParquetChunk[columns.size()];
    job.forEachInBatches(
        chunks.length,
        Math.ceilDiv(TASK_CELLS, rows),
        i ->
            chunks[i] =
                i < batch.features()
                    ? ParquetBins.encode(batch, i, columns.get(i).name())
                    : ParquetEncoder.encode(columns.get(i), batch.chunk(i)));
    return () -> {
      List<ColumnChunk> placed = new ArrayList<>();
      for (ParquetChunk chunk : chunks) {
        placed.add(chunk.at(out.position()));
        out.write(chunk.pages());
      }
      footer.addRowGroup(placed, rows);
    };
  }

  @Override
  public void finish() throws IOException {
    footer.write(out);
    out.write(MAGIC);
  }
}
