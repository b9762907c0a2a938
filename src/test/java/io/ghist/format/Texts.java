package io.ghist.format;

import io.ghist.data.Categories;
import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.data.Unit;
import io.ghist.support.Memory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A dense table as text: each column as "name type: cell cell", and what the reader said. */
record Texts(
    List<String> columns, List<String> problems, List<String> warnings, List<String> rowNames) {
  /** Reads files with options such as "skip=1 ignore=a", or with none if that is null. */
  static Texts read(String options, Path... files) {
    Map<String, String> settings = new HashMap<>();
    for (String option : options == null ? new String[0] : options.split(" ")) {
      settings.put(option.split("=", 2)[0], option.split("=", 2)[1]);
    }
    List<String> warnings = new ArrayList<>();
    ReadOptions read =
        new ReadOptions(
            take(settings, "ignore"),
            take(settings, "categorical"),
            null,
            take(settings, "missing"),
            settings,
            3,
            warnings::add,
            Memory.MACHINE);
    try (OpenTable open = TableFiles.open(List.of(files), read)) {
      Table table = open.table();
      return new Texts(
          table.columns().stream().map(Texts::show).toList(),
          table.unreadable().stream().map(each -> each.name() + ": " + each.problem()).toList(),
          warnings,
          table.marks().rowNames());
    }
  }

  static String type(Column column) {
    return switch (column.meaning()) {
      case Categories _ -> "text";
      case Unit unit -> (unit == Unit.NONE ? column.type() : unit).toString();
    };
  }

  String all() {
    return String.join(" / ", Stream.concat(columns.stream(), problems.stream()).toList());
  }

  private static String show(Column column) {
    List<String> cells =
        LongStream.range(0, column.rows()).mapToObj(((HostColumn) column)::getText).toList();
    return column.name() + " " + type(column) + ": " + String.join(" ", cells);
  }

  private static Set<String> take(Map<String, String> settings, String name) {
    return settings.containsKey(name) ? Set.of(settings.remove(name)) : Set.of();
  }
}
