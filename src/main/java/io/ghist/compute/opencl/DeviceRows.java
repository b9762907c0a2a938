package io.ghist.compute.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.ghist.compute.Fingerprint;
import io.ghist.compute.SparseFeatures;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Some rows of sparse input on the device, checked, and with their columns ascending. */
final class DeviceRows implements AutoCloseable {
  private static final List<String> FILES = List.of("keys.cl", "entries.cl", "rows.cl");

  /** The words before the column counts, as rows.cl has them. */
  private static final int OUT_OF_RANGE = 0;

  private static final int FALLS = 1;
  private static final int FINDINGS = 2;

  final int rows;
  final int entries;
  final ClBuffer pointers;
  final ClBuffer indices;
  final ClBuffer values;

  private final Context context;
  private final SparseFeatures input;
  private final Kernels.Program program;
  private final Job job;
  private final int[] counts;
  private final long firstRow;
  private final Owner owner;

  /**
   * Uploads the rows into buffers that it gives to {@code owner}, and closes with it.
   *
   * @param sent hears of the bytes as they go
   * @param changeCheck takes the entries' {@link Fingerprint} before any kernel sees them
   */
  DeviceRows(
      OpenClSession session,
      SparseFeatures input,
      RowRange range,
      Owner owner,
      LongConsumer sent,
      @Nullable LongConsumer changeCheck) {
    context = session.context;
    job = session.job;
    this.input = input;
    this.owner = owner;
    program = new Kernels.Program(FILES, session.precision.options());
    SparseMatrix matrix = input.matrix();
    firstRow = range.firstRow();
    rows = Math.toIntExact(range.rows().count());
    entries = Math.toIntExact(range.entries());
    AtomicLongArray sum = changeCheck == null ? null : new AtomicLongArray(1);
    indices = owner.own(packer(ColumnType.INT32, range.indices()).upload(context, job, sent, sum));
    long ofIndices = sum == null ? 0 : sum.getAndSet(0, 0);
    values = owner.own(packer(matrix.type(), range.values()).upload(context, job, sent, sum));
    if (changeCheck != null && sum != null) {
      // Sums of bytes lie in the high half, so the two stay apart.
      changeCheck.accept(sum.get(0) | (ofIndices >>> Integer.SIZE));
    }
    DeviceSort sort = DeviceSort.on(context.device());
    DeviceSort.Records records =
        DeviceSort.Records.of(indices, ColumnType.INT32, entries)
            .withValues(values, matrix.type().bytes());
    pointers =
        owner.own(
            switch (range.rows()) {
              case SparseMatrix.Pointers given -> uploadNarrowed(given);
              case SparseMatrix.Indices given -> {
                try (ClBuffer rowIndices =
                    packer(ColumnType.INT32, given.indices()).upload(context, job, sent)) {
                  check(rowIndices, rows, 0, null);
                  yield sort.cooToCsr(rowIndices, rows, records);
                }
              }
            });
    counts = check(indices, matrix.columns(), input.width(), pointers);
    if (counts[FALLS] != 0) {
      sort.sortRows(pointers, rows, records);
      if (check(indices, matrix.columns(), 0, pointers)[FALLS] != 0) {
        throw input.fault(job);
      }
    }
  }

  long entries(int column) {
    return counts[FINDINGS + column];
  }

  /** Returns where each column starts after {@link #transpose}, then the end. */
  int[] columnStarts() {
    int[] starts = new int[input.width() + 1];
    Arrays.setAll(starts, c -> c == 0 ? 0 : starts[c - 1] + counts[FINDINGS + c - 1]);
    return starts;
  }

  /**
   * The entries column by column, each column's in any order.
   *
   * @param weights each entry's weight, or without weights some buffer
   */
  record Transposed(ClBuffer values, ClBuffer weights) {}

  /** Gives the new buffers to {@code taker}. */
  Transposed transpose(Owner taker) {
    ClBuffer moved = taker.own(context.allocate(values.byteSize()));
    HostColumn perRow = input.weights();
    ClBuffer weights =
        perRow == null ? moved : taker.own(context.allocate((long) entries * Long.BYTES));
    try (Owner temporary = new Owner()) {
      ClBuffer cursors = temporary.own(context.upload(Column.of("", columnStarts()), job));
      ClBuffer rowWeights =
          perRow == null
              ? cursors
              : temporary.own(
                  new ColumnPacker(List.of(perRow), firstRow, rows).upload(context, job, _ -> {}));
      context.launchOver(
          entries,
          program,
          "transpose",
          indices,
          values,
          entries,
          pointers,
          rows,
          rowWeights,
          cursors,
          moved,
          weights);
    }
    return new Transposed(moved, weights);
  }

  @Override
  public void close() {
    owner.close();
  }

  /**
   * Returns the findings on an array of indices, and their counts if {@code width} is positive.
   *
   * @param rowPointers the rows in which the indices should ascend, if they should
   */
  private int[] check(ClBuffer checked, int limit, int width, @Nullable ClBuffer rowPointers) {
    int[] found = new int[FINDINGS + width];
    try (ClBuffer findings = context.allocate((long) found.length * Integer.BYTES)) {
      findings.clear();
      context.launchOver(
          entries, program, "check_entries", checked, entries, limit, width, findings);
      if (rowPointers != null) {
        context.launchOver(
            rows, program, "excuse_row_starts", checked, rowPointers, rows, findings);
      }
      context.transfers().download(findings.handle(), 0, MemorySegment.ofArray(found), job);
    }
    if (found[OUT_OF_RANGE] != 0) {
      throw input.fault(job);
    }
    return found;
  }

  private ColumnPacker packer(ColumnType type, MemorySegment memory) {
    return new ColumnPacker(List.of(HostColumn.wrap("", type, memory)), 0, entries);
  }

  private ClBuffer uploadNarrowed(SparseMatrix.Pointers given) {
    long first = given.start(0);
    return context.upload(
        (rows + 1L) * Integer.BYTES,
        (offset, stage) -> {
          for (long i = 0; i < stage.byteSize() / Integer.BYTES; i++) {
            stage.setAtIndex(JAVA_INT, i, (int) (given.start(offset / Integer.BYTES + i) - first));
          }
        },
        job);
  }
}
