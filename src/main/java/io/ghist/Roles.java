package io.ghist;

import static java.util.Objects.requireNonNull;

import io.ghist.data.Absent;
import io.ghist.data.Column;
import io.ghist.data.DeviceBuffer;
import io.ghist.data.DeviceColumn;
import io.ghist.data.SparseEntries;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.index.Carried;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts a table's columns into features and carried columns, and refuses what does not fit. */
final class Roles {
  private static final int NAMES_LISTED = 12;

  private final Table table;
  private final Map<String, Column> readable = new HashMap<>();
  private final Map<String, Table.Unreadable> unreadable = new HashMap<>();
  private final Set<String> repeated = new HashSet<>();

  /** What each column that is no feature is used for, in words. */
  private final Map<String, String> reserved = new LinkedHashMap<>();

  private final @Nullable SparseMatrix matrix;

  /** The names in the options that are columns of the matrix, with their positions there. */
  private final Map<String, Integer> inMatrix = new HashMap<>();

  private final Map<Carried, Column> carried = new EnumMap<>(Carried.class);
  private final List<Column> features;

  /**
   * With cuts no other column has to be there than the features. Those are the ones that the cuts
   * name, or all that remain if the cuts go by position.
   */
  Roles(
      Table table, Options options, @Nullable HistogramCuts cuts, Absent absent, Scratch scratch) {
    HistogramCuts saved = cuts != null && cuts.foreign() == null ? cuts : null;
    this.table = table;
    table.columns().forEach(column -> readable.put(column.name(), column));
    table.unreadable().forEach(column -> unreadable.put(column.name(), column));
    table
        .sparse()
        .forEach(
            block -> unreadable.put(block.name(), new Table.Unreadable(block.name(), "sparse")));
    Set<String> seen = new HashSet<>();
    table.names().filter(name -> !seen.add(name)).forEach(repeated::add);
    Map<Carried, String> names = reserve(options);
    matrix = findMatrix(saved, options.categorical());
    Limits.check(
        table.source(),
        table.rows(),
        Math.max(
            matrix != null ? matrix.columns() : table.columns().size(),
            saved != null ? saved.features().size() : 0));
    if (cuts == null) {
      reserved.forEach(this::checkPresent);
    } else if (saved != null) {
      checkNoFeatureIsReserved(saved);
    }
    checkCategorical(options.categorical(), saved);
    names.forEach(
        (role, name) -> {
          if (matrix != null && !has(name) && SparseSelection.isIndex(name)) {
            // Beyond the last column that new data happens to have, every entry is absent.
            int position = inMatrix.getOrDefault(name, -1);
            carried.put(
                role, new SparseEntries(matrix).column(position, name, absent, scratch.arena()));
          } else if (has(name)) {
            carried.put(role, require(name, "for the " + role));
          }
        });
    features = matrix != null ? List.of() : saved == null ? remaining() : matching(saved);
    checkOnePlace();
    if (cuts == null) {
      checkNotEmpty();
    }
  }

  /** Returns the dense features, of which there are none beside a matrix. */
  List<Column> features() {
    return features;
  }

  /** Returns the matrix that holds the features, if they are sparse. */
  @Nullable SparseMatrix matrix() {
    return matrix;
  }

  /** Returns the columns of the matrix that are no features. */
  Collection<Integer> reservedInMatrix() {
    return reserved.keySet().stream()
        .flatMap(name -> Stream.ofNullable(inMatrix.get(name)))
        .toList();
  }

  Map<Carried, Column> carried() {
    return carried;
  }

  /** Returns the names of the carried columns. The options take precedence over a file's marks. */
  private Map<Carried, String> reserve(Options options) {
    options.ignored().forEach(name -> reserved.put(name, "to ignore"));
    Map<Carried, String> names = new EnumMap<>(Carried.class);
    BiConsumer<Carried, @Nullable String> mark =
        (role, name) -> {
          if (name != null && reserved.putIfAbsent(name, "for the " + role) == null) {
            names.put(role, name);
          }
        };
    mark.accept(Carried.LABEL, table.marks().label());
    mark.accept(Carried.GROUP, table.marks().group());
    table.marks().rowNames().forEach(name -> reserved.putIfAbsent(name, "of row names"));
    options
        .carried()
        .forEach(
            (role, name) -> {
              if (options.ignored().contains(name)) {
                throw new GHistException(
                    "column '" + name + "' cannot be both ignored and used for the " + role);
              }
              reserved.put(name, "for the " + role);
              names.put(role, name);
            });
    return names;
  }

  private @Nullable SparseMatrix findMatrix(
      @Nullable HistogramCuts saved, Set<String> categorical) {
    Table.Sparse block =
        table.sparse().stream()
            .filter(each -> !reserved.containsKey(each.name()))
            .findFirst()
            .orElse(null);
    if (block == null
        || (saved != null && saved.features().stream().allMatch(feature -> has(feature.name())))) {
      return null;
    }
    // Saved cuts take no notice of other columns, but they could mean either of two matrices.
    List<String> rivals =
        (saved == null ? table.names() : table.sparse().stream().map(Table.Sparse::name))
            .filter(name -> !reserved.containsKey(name))
            .collect(Collectors.toCollection(ArrayList::new));
    rivals.remove(block.name());
    if (!rivals.isEmpty()) {
      throw failure(
          "has the column '%s' beside the sparse features of '%s', which must be the only ones; name it with --label or --weight, or leave one out with --ignore"
              .formatted(rivals.getFirst(), block.name()));
    }
    SparseMatrix found = block.matrix().get();
    Set<String> sought =
        Stream.concat(reserved.keySet().stream(), categorical.stream())
            .filter(SparseSelection::isIndex)
            .collect(Collectors.toSet());
    for (int column = 0; inMatrix.size() < sought.size() && column < found.columns(); column++) {
      if (sought.contains(found.name(column))) {
        inMatrix.put(found.name(column), column);
      }
    }
    for (String name : inMatrix.keySet()) {
      if (has(name)) {
        throw failure(
            "has both a column and a sparse feature named '" + name + "'; rename the column");
      }
    }
    return found;
  }

  private List<Column> remaining() {
    return table
        .names()
        .filter(name -> !reserved.containsKey(name))
        .map(name -> require(name, ""))
        .toList();
  }

  private List<Column> matching(HistogramCuts saved) {
    return saved.features().stream()
        .map(feature -> require(feature.name(), "for a feature of the saved cuts"))
        .toList();
  }

  /** Returns the one readable column of that name; {@code use} is empty for a plain feature. */
  private Column require(String name, String use) {
    checkPresent(name, use);
    if (repeated.contains(name)) {
      throw failure("has several columns named '" + name + "'; rename them, or use --ignore");
    }
    Column column = readable.get(name);
    if (column == null) {
      Table.Unreadable found = requireNonNull(unreadable.get(name));
      if (found.problem() != null) {
        throw new GHistException(found.problem());
      }
      throw failure(
          "has the %s column '%s', which ghist cannot use%s"
              .formatted(
                  found.type(), name, use.isEmpty() ? "; leave it out with --ignore" : " " + use));
    }
    return column;
  }

  private void checkNoFeatureIsReserved(HistogramCuts saved) {
    reserved.forEach(
        (name, use) -> {
          if (saved.indexOf(name) >= 0) {
            throw new GHistException(
                "column '%s' is a feature of the saved cuts, so it cannot be a column %s"
                    .formatted(name, use));
          }
        });
  }

  private void checkCategorical(Set<String> names, @Nullable HistogramCuts saved) {
    for (String name : names) {
      if (table.sparse().stream().anyMatch(block -> block.name().equals(name))) {
        throw failure(
            "has sparse features in '" + name + "'; name the categorical ones by their index");
      }
      if (saved == null || saved.indexOf(name) < 0) {
        checkPresent(name, "to make categorical");
      }
    }
  }

  private void checkNotEmpty() {
    if (matrix != null ? matrix.columns() == reservedInMatrix().size() : features.isEmpty()) {
      throw failure("has no column left to be a feature");
    }
    if (table.rows() == 0) {
      throw failure("has no rows to take cuts from");
    }
  }

  private void checkPresent(String name, String use) {
    if (!has(name) && !inMatrix.containsKey(name)) {
      String listed =
          table
              .names()
              .limit(NAMES_LISTED)
              .map(each -> "'" + each + "'")
              .collect(Collectors.joining(", "));
      long more = table.names().count() - NAMES_LISTED;
      if (matrix != null && matrix.columns() > 0) {
        listed +=
            " (sparse, from " + matrix.name(0) + " to " + matrix.name(matrix.columns() - 1) + ")";
      }
      throw failure(
          "has no column '%s' %s; its columns are %s%s"
              .formatted(name, use, listed, more > 0 ? " and " + more + " more" : ""));
    }
  }

  private void checkOnePlace() {
    for (Column column : features) {
      if (!Objects.equals(placeOf(column), placeOf(features.getFirst()))) {
        throw failure(
            "has '%s' and '%s' in different places; the features must all be in host memory or all in one device buffer"
                .formatted(features.getFirst().name(), column.name()));
      }
    }
  }

  private static @Nullable DeviceBuffer placeOf(Column column) {
    return column instanceof DeviceColumn resident ? resident.buffer() : null;
  }

  private boolean has(String name) {
    return readable.containsKey(name) || unreadable.containsKey(name);
  }

  private GHistException failure(String problem) {
    return new GHistException(table.source() + " " + problem);
  }
}
