package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseEntries;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.support.Memory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** A sparse table as plain values, with its entries in the order in which they are stored. */
record Cells(long rows, int features, List<Entry> entries, Map<String, List<Number>> columns) {
  /** The value is a Long for int64, and else a Double. */
  record Entry(long row, long index, Number value) {
    @Override
    public String toString() {
      return row + "," + index + "=" + value;
    }
  }

  static Cells read(Path... files) {
    try (OpenTable open =
        TableFiles.open(
            List.of(files),
            new ReadOptions(
                Set.of(), Set.of(), null, Set.of(), Map.of(), 3, _ -> {}, Memory.MACHINE))) {
      return of(open.table());
    }
  }

  static Cells of(Table table) {
    SparseMatrix matrix = table.sparse().getFirst().matrix().get();
    HostColumn values = HostColumn.wrap("", matrix.type(), matrix.values());
    List<Entry> entries = new ArrayList<>();
    new SparseEntries(matrix)
        .forEach(
            0,
            matrix.entries(),
            (entry, row, column) ->
                entries.add(
                    new Entry(row, Long.parseLong(matrix.name(column)), at(values, entry))));
    Map<String, List<Number>> columns = new LinkedHashMap<>();
    for (Column column : table.columns()) {
      List<Number> cells = new ArrayList<>();
      for (long row = 0; row < table.rows(); row++) {
        cells.add(at((HostColumn) column, row));
      }
      columns.put(column.name(), cells);
    }
    return new Cells(table.rows(), matrix.columns(), entries, columns);
  }

  /** Returns how many features the indices from {@code first} to {@code last} should become. */
  static int features(List<Entry> entries, long first, long last) {
    SortedSet<Long> occurring = new TreeSet<>();
    entries.forEach(entry -> occurring.add(entry.index));
    boolean wide =
        last - first
            >= Math.max(Math.clamp(64L * entries.size(), 1 << 16, 1 << 20), entries.size());
    return wide ? occurring.size() : (int) Math.max(0, last - first + 1);
  }

  static List<String> names(Path file) {
    try (OpenTable open = TableFiles.open(file)) {
      SparseMatrix matrix = open.table().sparse().getFirst().matrix().get();
      return IntStream.range(0, matrix.columns()).mapToObj(matrix::name).toList();
    }
  }

  /** Returns the entries as "row,index=value", with spaces between them. */
  String text() {
    return String.join(" ", entries.stream().map(Entry::toString).toList());
  }

  private static Number at(HostColumn column, long row) {
    if (column.type() == ColumnType.INT64) {
      return column.chunks().getFirst().values().getAtIndex(JAVA_LONG_UNALIGNED, row);
    }
    return column.getDouble(row);
  }
}
