package io.ghist.compute.cpu;

import io.ghist.index.SparseWriter;
import io.ghist.support.Job;
import java.util.Arrays;

/** Follows the rows into the columns again, to fetch the codes that their entries got there. */
record RowCollector(
    CompressedRows rows, Scatter byColumn, ColumnCoder coder, boolean ordered, Job job)
    implements SparseWriter.Source {
  @Override
  public int parts() {
    return rows.parts();
  }

  @Override
  public long firstRow(int part) {
    return rows.partRows()[part];
  }

  @Override
  public long count(int part) {
    long[] kept = {rows.rows().start(firstRow(part + 1)) - rows.rows().start(firstRow(part))};
    if (coder.dropsAny()) {
      read(
          part,
          (codes, starts, count) -> {
            int dropped = 0;
            for (int i = 0; i < starts[count]; i++) {
              dropped += codes[i] >>> 31;
            }
            kept[0] -= dropped;
          });
    }
    return kept[0];
  }

  @Override
  public void fill(int part, SparseWriter out) {
    read(
        part,
        (codes, starts, count) -> {
          for (int row = 0; row < count; row++) {
            if (!ordered) {
              Arrays.sort(codes, starts[row], starts[row + 1]);
            }
            out.addRow(codes, starts[row], starts[row + 1]);
          }
          job.advance(starts[count]);
        });
  }

  private void read(int part, CompressedRows.Reader reader) {
    long[] cursors = byColumn.cursors(part);
    long[][] places = {new long[Scatter.BLOCK]};
    rows.read(
        part,
        job,
        (entries, starts, count) -> {
          places[0] = places[0].length < entries.length ? new long[entries.length] : places[0];
          Scatter.advance(cursors, entries, starts[count], places[0]);
          coder.collect(places[0], starts[count], entries);
          reader.read(entries, starts, count);
        });
  }
}
