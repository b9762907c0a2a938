package io.ghist.spark;

import io.ghist.PartBinning;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.parts.Block;
import io.ghist.parts.Site;
import java.io.Serializable;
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
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.collection.BufferedIterator;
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

  /**
   * The bins at hand, which the end of a task frees. A task keeps its listeners until then, and
   * after a coalesce it reads many partitions, so this must not lead to their buffers.
   */
  private static final class OpenIndex implements TaskCompletionListener {
    @Nullable GHistIndexMatrix index;

    @Override
    public void onTaskCompletion(TaskContext task) {
      release();
    }

    void release() {
      if (index != null) {
        index.close();
        index = null;
      }
    }
  }

  /** A batch costs a table or a count for each bin, which this much data per bin repays. */
  private static final long BYTES_PER_BIN = 256;

  /** Holding rows costs more than binning batches that are up to so many times too small. */
  private static final long SHORTFALL = 16;

  private static final long MIN_BATCH_BYTES = 7 << 20;
  private static final long MAX_BATCH_BYTES = 120 << 20;

  private final PartBinning binning;
  private final Site site = Partitions.site();
  private final Cells cells;
  private final Window window;
  private final BinValues values;
  private final JoinedRow joined = new JoinedRow();
  private final @Nullable ProjectingInternalRow projection;
  private final OpenIndex open = new OpenIndex();
  private int row;
  private boolean ready;

  private BinnedRows(Window window, Plan plan) {
    this.window = window;
    binning = plan.binning;
    cells = new Cells(plan.inputs, plan.selected);
    values = new BinValues(plan.outputs, binning);
    int all = plan.selected.size() + plan.outputs.names().size();
    List<Object> ordinals = Arrays.stream(plan.ordinals).<Object>mapToObj(i -> i).toList();
    projection =
        Arrays.equals(plan.ordinals, IntStream.range(0, all).toArray())
            ? null
            : new ProjectingInternalRow(
                plan.leaving, CollectionConverters.asScala(ordinals).toIndexedSeq());
    TaskContext.get().addTaskCompletionListener(open);
  }

  static BinnedRows ofRows(Iterator<InternalRow> rows, Plan plan) {
    return new BinnedRows(new HeldRows(rows, plan.arriving, batchBytes(plan)), plan);
  }

  /** Bins Spark's batches one by one, unless a device or many bins call for larger ones. */
  static BinnedRows ofBatches(Iterator<ColumnarBatch> batches, Plan plan) {
    BufferedIterator<ColumnarBatch> ahead = CollectionConverters.asScala(batches).buffered();
    long wanted = batchBytes(plan);
    if (wanted == MIN_BATCH_BYTES
        || (ahead.hasNext()
            && (long) ahead.head().numRows() * plan.arriving.defaultSize() >= wanted / SHORTFALL)) {
      return new BinnedRows(new BatchWindow(CollectionConverters.asJava(ahead)), plan);
    }
    return ofRows(
        CollectionConverters.asJava(
            ahead.flatMap(batch -> CollectionConverters.asScala(batch.rowIterator()))),
        plan);
  }

  @Override
  public boolean hasNext() {
    while (!ready) {
      if (open.index != null && row < open.index.rows()) {
        ready = values.read(row++);
      } else if (!binBatch()) {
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
    joined.apply(window.get(row - 1), values.row());
    if (projection == null) {
      return joined;
    }
    projection.project(joined);
    return projection;
  }

  /** Returns false if there are no more rows. */
  private boolean binBatch() {
    open.release();
    List<Block> blocks = window.advance(cells);
    if (!blocks.isEmpty()) {
      open.index = binning.bin(blocks, values.needSparse(), site);
      values.start(open.index);
      row = 0;
    }
    return open.index != null;
  }

  private static long batchBytes(Plan plan) {
    long wanted = BYTES_PER_BIN * plan.binning.cuts().get().totalBins();
    boolean onCpu = Partitions.site().gpu().isEmpty() && plan.binning.settings().allowsCpu();
    return onCpu ? Math.clamp(wanted, MIN_BATCH_BYTES, MAX_BATCH_BYTES) : MAX_BATCH_BYTES;
  }
}
