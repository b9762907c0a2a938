package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the chunks of any number of batches into a table. */
final class TableAssembler {
  /** A column of a schema. One whose type is null cannot be read, and is only described. */
  record Heading(String name, @Nullable ColumnType type, String description) {
    static Heading of(
        @Nullable String name, @Nullable ColumnType type, byte kind, boolean dictionary) {
      String description = type != null ? type.toString() : IpcTypes.describe(kind, dictionary);
      return new Heading(name == null ? "" : name, type, description);
    }
  }

  private final List<Heading> headings;
  private final List<List<HostColumn.Chunk>> chunks = new ArrayList<>();

  TableAssembler(List<Heading> headings) {
    this.headings = headings;
    headings.forEach(_ -> chunks.add(new ArrayList<>()));
  }

  List<Heading> headings() {
    return headings;
  }

  boolean isReadable(int column) {
    return headings.get(column).type != null;
  }

  void add(int column, HostColumn.Chunk chunk) {
    chunks.get(column).add(chunk);
  }

  Table build(String source) {
    List<HostColumn> columns = new ArrayList<>();
    List<Table.Unreadable> unreadable = new ArrayList<>();
    for (int i = 0; i < headings.size(); i++) {
      Heading heading = headings.get(i);
      if (heading.type != null) {
        columns.add(new HostColumn(heading.name, heading.type, chunks.get(i)));
      } else {
        unreadable.add(new Table.Unreadable(heading.name, heading.description));
      }
    }
    return new Table(source, columns, unreadable);
  }
}
