package io.ghist.compute.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.ghist.compute.SparseFeatures;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import io.ghist.support.Job;
import io.ghist.support.Phase;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sparse input on the device as checked rows whose columns ascend. */
final class DeviceRows {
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

  /** Uploads the input into buffers that it gives to {@code owner}. */
  DeviceRows(Context context, Precision precision, SparseFeatures input, Owner owner, Job job) {
    this.context = context;
    this.input = input;
    this.job = job;
    program = new Kernels.Program(FILES, precision.options());
    SparseMatrix matrix = input.matrix();
    rows = Math.toIntExact(matrix.rows());
    entries = Math.toIntExact(matrix.entries());
    job.begin(Phase.UPLOAD, input.bytes());
    indices = owner.own(upload(ColumnType.INT32, matrix.indices()));
    values = owner.own(upload(matrix.type(), matrix.values()));
    DeviceSort sort = DeviceSort.on(context.device());
    DeviceSort.Records records =
        DeviceSort.Records.of(indices, ColumnType.INT32, entries)
            .withValues(values, matrix.type().bytes());
    pointers =
        owner.own(
            switch (matrix.rowsOfEntries()) {
              case SparseMatrix.Pointers given -> uploadNarrowed(given);
              case SparseMatrix.Indices given -> {
                try (ClBuffer rowIndices = upload(ColumnType.INT32, given.indices())) {
                  check(rowIndices, rows, 0, null);
                  yield sort.cooToCsr(rowIndices, rows, records);
                }
              }
            });
    counts = check(indices, matrix.columns(), input.width(), pointers);
    if (counts[FALLS] != 0) {
      sort.sortRows(pointers, rows, records);
      if (check(indices, matrix.columns(), 0, pointers)[FALLS] != 0) {
        throw input.fault();
      }
    }
  }

  long entries(int column) {
    return counts[FINDINGS + column];
  }

  /**
   * Returns the values column by column, each column's in any order.
   *
   * @param starts where each column starts
   */
  Slice transpose(int[] starts, ClBuffer table, Owner owner) {
    ClBuffer moved = owner.own(context.allocate(values.byteSize()));
    HostColumn perRow = input.weights();
    ClBuffer weights =
        perRow == null ? moved : owner.own(context.allocate((long) entries * Long.BYTES));
    try (Owner temporary = new Owner()) {
      ClBuffer cursors = temporary.own(context.upload(Column.of("", starts), job));
      ClBuffer rowWeights = perRow == null ? cursors : temporary.own(context.upload(perRow, job));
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
    return new Slice(
        0,
        Arrays.stream(counts, FINDINGS, counts.length).max().orElse(0),
        moved,
        table,
        weights,
        owner);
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
      throw input.fault();
    }
    return found;
  }

  private ClBuffer upload(ColumnType type, MemorySegment memory) {
    return new ColumnPacker(List.of(HostColumn.wrap("", type, memory)), 0, entries)
        .upload(context, job, job::advance);
  }

  private ClBuffer uploadNarrowed(SparseMatrix.Pointers given) {
    return context.upload(
        (rows + 1L) * Integer.BYTES,
        (offset, stage) -> {
          for (long i = 0; i < stage.byteSize() / Integer.BYTES; i++) {
            stage.setAtIndex(JAVA_INT, i, (int) given.start(offset / Integer.BYTES + i));
          }
        },
        job);
  }
}
