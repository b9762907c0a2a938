package io.ghist.spark;

import io.ghist.PartBinning;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.parts.Block;
import io.ghist.parts.Site;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** One partition's rows with their bins. It reads ahead by a batch, which a back end bins. */
final class BinnedRows implements Iterator<InternalRow> {
  /**
   * What a query needs of each row.
   *
   * @param selected the positions in the dataset of the columns that arrive
   * @param ordinals which of those, followed by the outputs, are to leave
   */
  record Plan(
      Inputs inputs,
      Outputs outputs,
      PartBinning binning,
      List<Integer> selected,
      StructType arriving,
      StructType leaving,
      int[] ordinals)
      implements Serializable {}

  /** A batch costs a table or a count for each bin, which this much data per bin repays. */
  private static final long BYTES_PER_BIN = 256;

  private static final long MIN_BATCH_BYTES = 7 << 20;
  private static final long MAX_BATCH_BYTES = 120 << 20;

  private final Iterator<InternalRow> source;
  private final PartBinning binning;
  private final Site site = Partitions.site();
  private final Cells cells;
  private final HeldRows held;
  private final BinValues values;
  private final JoinedRow joined = new JoinedRow();
  private final @Nullable ProjectingInternalRow projection;
  private final long batchBytes;
  private @Nullable GHistIndexMatrix index;
  private int row;
  private boolean ready;

  BinnedRows(Iterator<InternalRow> source, Plan plan) {
    this.source = source;
    binning = plan.binning;
    batchBytes =
        site.gpu().isPresent()
            ? MAX_BATCH_BYTES
            : Math.clamp(
                BYTES_PER_BIN * binning.cuts().get().totalBins(), MIN_BATCH_BYTES, MAX_BATCH_BYTES);
    cells = new Cells(plan.inputs, plan.selected);
    held = new HeldRows(plan.arriving);
    values = new BinValues(plan.outputs, binning);
    int all = plan.selected.size() + plan.outputs.names().size();
    List<Object> ordinals = Arrays.stream(plan.ordinals).<Object>mapToObj(i -> i).toList();
    projection =
        Arrays.equals(plan.ordinals, IntStream.range(0, all).toArray())
            ? null
            : new ProjectingInternalRow(
                plan.leaving, CollectionConverters.asScala(ordinals).toIndexedSeq());
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) _ -> release());
  }

  @Override
  public boolean hasNext() {
    while (!ready) {
      if (index != null && row < index.rows()) {
        ready = values.read(row++);
      } else if (source.hasNext()) {
        binBatch();
      } else {
        release();
        return false;
      }
    }
    return true;
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    ready = false;
    joined.apply(held.get(row - 1), values.row());
    if (projection == null) {
      return joined;
    }
    projection.project(joined);
    return projection;
  }

  private void binBatch() {
    release();
    held.clear();
    List<Block> blocks = new ArrayList<>();
    for (boolean more = true; more; ) {
      InternalRow next = source.next();
      cells.add(next);
      held.add(next);
      more = held.bytes() < batchBytes && source.hasNext();
      if (!more || cells.isFull()) {
        blocks.add(cells.take());
      }
    }
    index = binning.bin(blocks, values.needSparse(), site);
    values.start(index);
    row = 0;
  }

  private void release() {
    if (index != null) {
      index.close();
      index = null;
    }
  }
}
