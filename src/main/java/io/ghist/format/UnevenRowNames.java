package io.ghist.format;

import io.ghist.data.Table;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the row-index columns that keep the parts of a table from joining. pandas saves no column
 * for a range index, so only the parts that were filtered or shuffled have one.
 */
final class UnevenRowNames {
  /** A column of one part. */
  record Heading(String name, String type) {}

  private record Place(int position, String type) {}

  private UnevenRowNames() {}

  /** Returns the marked columns that the parts do not all have in one place and of one type. */
  static List<String> among(Collection<String> marked, List<List<Heading>> parts) {
    return marked.stream()
        .filter(name -> parts.stream().map(part -> place(name, part)).distinct().count() > 1)
        .toList();
  }

  /** Keeps such a column known, so that it can be ignored and a use of it is explained. */
  static Stream<Table.Unreadable> setAside(List<String> names, String source) {
    return names.stream()
        .map(
            name ->
                new Table.Unreadable(
                    name,
                    "row index",
                    "%s: column '%s' is a row index that differs between the parts; save it as a column of each to use it"
                        .formatted(source, name)));
  }

  private static Place place(String name, List<Heading> part) {
    for (int i = 0; i < part.size(); i++) {
      if (part.get(i).name.equals(name)) {
        return new Place(i, part.get(i).type);
      }
    }
    return new Place(-1, "");
  }
}
