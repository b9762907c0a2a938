package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.support.GHistException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the chunks of any number of batches into a table. */
final class TableAssembler {
  /** A column of a schema: numbers, maps, or neither, and then it is only described. */
  record Heading(
      String name, @Nullable ColumnType type, MapColumn.@Nullable Types map, String description) {
    static Heading of(
        @Nullable String name,
        @Nullable ColumnType type,
        MapColumn.@Nullable Types map,
        byte kind,
        boolean dictionary) {
      String description =
          type != null
              ? type.toString()
              : map != null ? map.toString() : IpcTypes.describe(kind, dictionary);
      return new Heading(name == null ? "" : name, type, map, description);
    }
  }

  private final List<Heading> headings;
  private final List<List<HostColumn.Chunk>> chunks = new ArrayList<>();
  private final List<List<MapColumn.Chunk>> mapChunks = new ArrayList<>();

  TableAssembler(List<Heading> headings) {
    this.headings = headings;
    for (int i = 0; i < headings.size(); i++) {
      chunks.add(new ArrayList<>());
      mapChunks.add(new ArrayList<>());
    }
  }

  static GHistException mismatch(Path part, String found, Path first, String expected) {
    return new GHistException(
        "%s has %s where %s has %s; the parts of a table need the same columns"
            .formatted(part, found, first, expected));
  }

  List<Heading> headings() {
    return headings;
  }

  boolean isNumeric(int column) {
    return headings.get(column).type != null;
  }

  boolean isMap(int column) {
    return headings.get(column).map != null;
  }

  void add(int column, HostColumn.Chunk chunk) {
    chunks.get(column).add(chunk);
  }

  void add(int column, MapColumn.Chunk chunk) {
    mapChunks.get(column).add(chunk);
  }

  /** Appends the rows of another with the same headings. */
  void addAll(TableAssembler part) {
    for (int i = 0; i < headings.size(); i++) {
      chunks.get(i).addAll(part.chunks.get(i));
      mapChunks.get(i).addAll(part.mapChunks.get(i));
    }
  }

  /** Makes a table whose map columns, if they are used, are converted into {@code arena}. */
  Table build(String source, Arena arena, int threads) {
    List<HostColumn> columns = new ArrayList<>();
    List<Table.Sparse> sparse = new ArrayList<>();
    List<Table.Unreadable> unreadable = new ArrayList<>();
    for (int i = 0; i < headings.size(); i++) {
      Heading heading = headings.get(i);
      if (heading.type != null) {
        columns.add(new HostColumn(heading.name, heading.type, chunks.get(i)));
      } else if (heading.map != null) {
        String title = "column '" + heading.name + "' of " + source;
        MapColumn maps = new MapColumn(title, heading.map, mapChunks.get(i), arena, threads);
        sparse.add(new Table.Sparse(heading.name, maps.rows(), maps));
      } else {
        unreadable.add(new Table.Unreadable(heading.name, heading.description));
      }
    }
    return new Table(source, columns, unreadable, sparse, Table.Marks.NONE);
  }
}
