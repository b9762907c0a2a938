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

  /** An entry and the space before it. */
  private static final int MIN_ENTRY_BYTES = " 1:1".length();

  /** The room for entries exceeds their estimate by one part in so many. */
  private static final int SLACK = 16;

  private final LibsvmRows rows = new LibsvmRows();

  private LibsvmFiles() {}

  static Table read(List<InputFile> files, String source, Arena arena, Job job) {
    LibsvmFiles reader = new LibsvmFiles();
    reader.makeRoom(files, arena, job);
    try (Scratch scratch = new Scratch(job.memory())) {
      for (InputFile file : files) {
        try (TextFile text = new TextFile(file, '#', arena, job)) {
          reader.add(text, scratch);
        }
      }
      return reader.table(source, arena, job);
    }
  }

  /** Lets the entries go straight to their last place. */
  private void makeRoom(List<InputFile> files, Arena arena, Job job) {
    long entries = 0;
    for (InputFile file : files) {
      job.checkInterrupt();
      long colons = TextBlocks.estimate(file, ':', arena);
      entries += Math.min(colons + colons / SLACK, file.likelyBytes() / MIN_ENTRY_BYTES);
    }
    if (job.memory().hasRoomFor(entries * (Integer.BYTES + Double.BYTES))) {
      rows.indices.expect(ColumnType.INT32, entries, arena);
      rows.values.expect(ColumnType.FLOAT64, entries, arena);
    }
  }

  private void add(TextFile text, Scratch scratch) {
    boolean grouped =
        rows.labels.size() > 0
            ? rows.groups.size() > 0
            : Boolean.TRUE.equals(text.firstLine(LibsvmParser::hasGroup));
    text.rest(() -> new LibsvmParser(rows, grouped, scratch));
  }

  private Table table(String source, Arena arena, Job job) {
    Span joined = new Span(ColumnType.FLOAT64, rows.values.join(ColumnType.FLOAT64, arena, job));
    SparseMatrix matrix =
        FeatureNumbering.of(rows.indices, rows.firstIndex(), rows.lastIndex(), arena, job)
            .matrix(pointers(arena, job), joined, source, 0);
    List<HostColumn> columns = new ArrayList<>();
    columns.add(
        HostColumn.wrap(
            LABEL, ColumnType.FLOAT64, rows.labels.join(ColumnType.FLOAT64, arena, job)));
    boolean grouped = rows.groups.size() > 0;
    if (grouped) {
      columns.add(
          HostColumn.wrap(GROUP, ColumnType.INT64, rows.groups.join(ColumnType.INT64, arena, job)));
    }
    Table.Sparse features = new Table.Sparse("features", matrix.rows(), () -> matrix);
    Table.Marks marks = new Table.Marks(LABEL, grouped ? GROUP : null);
    return new Table(source, columns, List.of(), List.of(features), marks);
  }

  private SparseMatrix.Pointers pointers(Arena arena, Job job) {
    MemorySegment pointers = NativeMemory.allocate(arena, (rows.lengths.size() + 1) * Long.BYTES);
    pointers.set(JAVA_LONG_UNALIGNED, 0, 0);
    rows.lengths.forEach(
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
