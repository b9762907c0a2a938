package io.ghist.compute.cpu;

import io.ghist.index.SparseWriter;
import io.ghist.support.Job;
import java.util.Arrays;

/** Follows the rows into the columns again, to fetch the codes that their entries got there. */
record RowCollector(CompressedRows rows, ColumnCoder coder, boolean ordered, Job job)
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
    long entries = rows.rows().start(firstRow(part + 1)) - rows.rows().start(firstRow(part));
    return entries - coder.dropped(part);
  }

  @Override
  public void fill(int part, SparseWriter out) {
    long[] cursors = coder.cursors(part);
    long[][] places = {new long[Scatter.BLOCK]};
    rows.read(
        part,
        job,
        (entries, starts, count) -> {
          places[0] = places[0].length < entries.length ? new long[entries.length] : places[0];
          Scatter.advance(cursors, entries, starts[count], places[0]);
          coder.collect(places[0], starts[count], entries);
          add(entries, starts, count, out);
          job.advance(starts[count]);
        });
  }

  private void add(int[] codes, int[] starts, int count, SparseWriter out) {
    for (int row = 0; row < count; row++) {
      if (!ordered) {
        Arrays.sort(codes, starts[row], starts[row + 1]);
      }
      out.addRow(codes, starts[row], starts[row + 1]);
    }
  }
}
