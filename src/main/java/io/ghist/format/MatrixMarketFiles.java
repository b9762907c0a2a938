package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;

/**
 * Reads Matrix Market coordinate files as one table of triples. No allocation follows the counts in
 * a header, which are only compared with what the file holds.
 */
final class MatrixMarketFiles {
  private final Spans rows = new Spans();
  private final Spans columns = new Spans();
  private final Spans values = new Spans();
  private long rowCount;

  private MatrixMarketFiles() {}

  static Table read(List<InputFile> files, String source, Arena arena, Job job) {
    MatrixMarketFiles entries = new MatrixMarketFiles();
    MatrixMarketHeader first = null;
    try (Scratch scratch = new Scratch(job.memory())) {
      for (InputFile file : files) {
        try (TextFile text = new TextFile(file, '%', arena, job)) {
          MatrixMarketHeader header = MatrixMarketHeader.read(file, text);
          if (first == null) {
            first = header;
          } else if (!describe(header).equals(describe(first))) {
            throw TableAssembler.mismatch(
                file.path(), describe(header), files.getFirst().path(), describe(first));
          }
          entries.add(text, header, scratch);
        }
      }
      return entries.table(Objects.requireNonNull(first), source, arena, job);
    }
  }

  private static String describe(MatrixMarketHeader header) {
    return header.columns() + " " + header.field().type() + " columns";
  }

  private void add(TextFile text, MatrixMarketHeader header, Scratch scratch) {
    long sizeLine = text.line();
    long before = rowCount;
    if (header.rows() > Integer.MAX_VALUE - before) {
      throw text.failure(
          sizeLine, "the table has more rows than the limit of " + Integer.MAX_VALUE);
    }
    MatrixMarketParser.Triples triples = new MatrixMarketParser.Triples(rows, columns, values);
    LongAdder written = new LongAdder();
    text.rest(() -> new MatrixMarketParser(header, before, triples, written, scratch));
    if (written.sum() != header.entries()) {
      throw text.failure(
          sizeLine,
          "the size line declares %d entries, but the file has %d; correct it, or copy the file again"
              .formatted(header.entries(), written.sum()));
    }
    rowCount += header.rows();
  }

  private Table table(MatrixMarketHeader header, String source, Arena arena, Job job) {
    ColumnType type = header.field().type();
    SparseMatrix matrix =
        FeatureNumbering.of(columns, 1, header.columns(), arena, job)
            .matrix(
                new SparseMatrix.Indices(rows.join(ColumnType.INT32, arena, job), rowCount),
                new Span(type, values.join(type, arena, job)),
                source,
                1);
    Table.Sparse features = new Table.Sparse("features", rowCount, () -> matrix);
    return new Table(source, List.of(), List.of(), List.of(features), Table.Marks.NONE);
  }
}
