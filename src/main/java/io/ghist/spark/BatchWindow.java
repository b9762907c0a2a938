package io.ghist.spark;

import static java.util.Objects.requireNonNull;

import io.ghist.parts.Block;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** One of Spark's own batches at a time, whose rows need no copy to wait. */
final class BatchWindow implements Window {
  private final Iterator<ColumnarBatch> source;
  private @Nullable ColumnarBatch batch;

  BatchWindow(Iterator<ColumnarBatch> source) {
    this.source = source;
  }

  @Override
  public List<Block> advance(Cells cells) {
    List<Block> blocks = new ArrayList<>();
    while (blocks.isEmpty() && source.hasNext()) {
      batch = source.next();
      for (int row = 0; row < batch.numRows(); ) {
        row = cells.add(batch, row);
        blocks.add(row < batch.numRows() ? cells.take() : cells.lend());
      }
    }
    return blocks;
  }

  @Override
  public InternalRow get(int row) {
    return requireNonNull(batch).getRow(row);
  }
}
