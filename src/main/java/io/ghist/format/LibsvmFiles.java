package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Reads LIBSVM (SVMlight) files as one table of compressed rows, a label and perhaps a qid. */
final class LibsvmFiles {
  private static final String LABEL = "label";
  private static final String GROUP = "qid";

  private final Spans labels = new Spans();
  private final Spans groups = new Spans();
  private final Spans lengths = new Spans();
  private final Spans indices = new Spans();
  private final Spans values = new Spans();
  private boolean hasIndexZero;
  private long largest = -1;

  private LibsvmFiles() {}

  static Table read(List<InputFile> files, String source, Arena arena, Job job) {
    LibsvmFiles rows = new LibsvmFiles();
    try (Scratch scratch = new Scratch(job.memory())) {
      for (InputFile file : files) {
        try (TextFile text = new TextFile(file, '#', arena, job)) {
          rows.add(text, scratch);
        }
      }
      return rows.table(source, arena, job);
    }
  }

  private void add(TextFile text, Scratch scratch) {
    boolean grouped =
        labels.size() > 0
            ? groups.size() > 0
            : Boolean.TRUE.equals(text.firstLine(LibsvmParser::hasGroup));
    for (LibsvmParser.Block block : text.rest(() -> new LibsvmParser(grouped, scratch))) {
      labels.add(block.labels());
      groups.add(block.groups());
      lengths.add(block.lengths());
      indices.add(block.indices());
      values.add(block.values());
      hasIndexZero |= block.hasIndexZero();
      largest = Math.max(largest, block.largest());
    }
  }

  private Table table(String source, Arena arena, Job job) {
    Span joined = new Span(ColumnType.FLOAT64, values.join(ColumnType.FLOAT64, arena, job));
    SparseMatrix matrix =
        FeatureNumbering.of(indices, hasIndexZero ? 0 : 1, largest, arena, job)
            .matrix(pointers(arena, job), joined, source, 0);
    List<HostColumn> columns = new ArrayList<>();
    columns.add(
        HostColumn.wrap(LABEL, ColumnType.FLOAT64, labels.join(ColumnType.FLOAT64, arena, job)));
    boolean grouped = groups.size() > 0;
    if (grouped) {
      columns.add(
          HostColumn.wrap(GROUP, ColumnType.INT64, groups.join(ColumnType.INT64, arena, job)));
    }
    Table.Sparse features = new Table.Sparse("features", matrix.rows(), () -> matrix);
    Table.Marks marks = new Table.Marks(LABEL, grouped ? GROUP : null);
    return new Table(source, columns, List.of(), List.of(features), marks);
  }

  private SparseMatrix.Pointers pointers(Arena arena, Job job) {
    MemorySegment pointers = NativeMemory.allocate(arena, (lengths.size() + 1) * Long.BYTES);
    pointers.set(JAVA_LONG_UNALIGNED, 0, 0);
    lengths.forEach(
        (span, row) -> {
          job.checkInterrupt();
          long end = pointers.getAtIndex(JAVA_LONG_UNALIGNED, row);
          int[] counts = span.bytes().toArray(JAVA_INT_UNALIGNED);
          long[] ends = new long[counts.length];
          for (int i = 0; i < ends.length; i++) {
            end += counts[i];
            ends[i] = end;
          }
          long offset = (row + 1) * Long.BYTES;
          MemorySegment.copy(ends, 0, pointers, JAVA_LONG_UNALIGNED, offset, ends.length);
        });
    return new SparseMatrix.Pointers(pointers);
  }
}
