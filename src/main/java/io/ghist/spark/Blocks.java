package io.ghist.spark;

import static java.util.Objects.requireNonNull;

import io.ghist.parts.Block;
import io.ghist.parts.Heading;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** One partition as the blocks to keep for the passes. */
abstract class Blocks implements Iterator<Parcel<Block>> {
  final Cells cells;
  private final Heading heading;

  private Blocks(Inputs inputs) {
    cells = new Cells(inputs, inputs.positions());
    heading = inputs.heading();
  }

  static Blocks ofRows(Iterator<InternalRow> rows, Inputs inputs) {
    return new Blocks(inputs) {
      @Override
      public boolean hasNext() {
        return rows.hasNext();
      }

      @Override
      void addSome() {
        cells.add(rows.next());
      }
    };
  }

  static Blocks ofBatches(Iterator<ColumnarBatch> batches, Inputs inputs) {
    return new Blocks(inputs) {
      private @Nullable ColumnarBatch batch;
      private int row;
      private int rows;

      @Override
      public boolean hasNext() {
        while (row == rows && batches.hasNext()) {
          batch = batches.next();
          row = 0;
          rows = batch.numRows();
        }
        return row < rows;
      }

      @Override
      void addSome() {
        row = cells.add(requireNonNull(batch), row);
      }
    };
  }

  /** Adds at least one row to the cells. */
  abstract void addSome();

  @Override
  public Parcel<Block> next() {
    while (!cells.isFull() && hasNext()) {
      addSome();
    }
    return new Parcel<>(cells.take().stamped(heading));
  }
}
