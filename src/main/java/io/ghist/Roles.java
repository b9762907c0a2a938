package io.ghist;

import io.ghist.data.Column;
import io.ghist.data.DeviceBuffer;
import io.ghist.data.DeviceColumn;
import io.ghist.data.Table;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sorts a table's columns into features, label and weight, and refuses what does not fit. */
final class Roles {
  private static final int NAMES_LISTED = 12;

  private final Table table;
  private final List<String> ignored;
  private final Map<String, Column> readable = new HashMap<>();
  private final Map<String, String> unreadable = new HashMap<>();
  private final Set<String> repeated = new HashSet<>();

  /** What each column that is no feature is used for, in words. */
  private final Map<String, String> reserved = new LinkedHashMap<>();

  private final List<Column> features;
  private final @Nullable Column label;
  private final @Nullable Column weight;

  /** With saved cuts the features are theirs, and no other column has to be there. */
  Roles(Table table, Options options, @Nullable HistogramCuts saved) {
    this.table = table;
    table.columns().forEach(column -> readable.put(column.name(), column));
    table.unreadable().forEach(column -> unreadable.put(column.name(), column.type()));
    Set<String> seen = new HashSet<>();
    table.names().filter(name -> !seen.add(name)).forEach(repeated::add);
    ignored = options.ignored();
    ignored.forEach(name -> reserved.put(name, "to ignore"));
    label = reserve(options.label(), "for the label", saved == null);
    weight = reserve(options.weight(), "for the weight", saved == null);
    features = saved == null ? remaining() : matching(saved);
    checkOnePlace();
  }

  List<Column> features() {
    return features;
  }

  @Nullable Column label() {
    return label;
  }

  @Nullable Column weight() {
    return weight;
  }

  private @Nullable Column reserve(@Nullable String name, String use, boolean required) {
    if (name == null) {
      return null;
    }
    if (ignored.contains(name)) {
      throw new GHistException("column '" + name + "' cannot be both ignored and used " + use);
    }
    reserved.put(name, use);
    return required || has(name) ? require(name, use) : null;
  }

  private List<Column> remaining() {
    reserved.forEach(this::checkPresent);
    List<Column> columns =
        table
            .names()
            .filter(name -> !reserved.containsKey(name))
            .map(name -> require(name, ""))
            .toList();
    if (columns.isEmpty()) {
      throw failure("has no column left to be a feature");
    }
    if (table.rows() == 0) {
      throw failure("has no rows to take cuts from");
    }
    return columns;
  }

  private List<Column> matching(HistogramCuts saved) {
    List<Column> columns = new ArrayList<>();
    for (FeatureCuts feature : saved.features()) {
      String use = reserved.get(feature.name());
      if (use != null) {
        throw new GHistException(
            "column '%s' is a feature of the saved cuts, so it cannot be a column %s"
                .formatted(feature.name(), use));
      }
      columns.add(require(feature.name(), "for a feature of the saved cuts"));
    }
    return columns;
  }

  /** Returns the one readable column of that name; {@code use} is empty for a plain feature. */
  private Column require(String name, String use) {
    checkPresent(name, use);
    if (repeated.contains(name)) {
      throw failure("has several columns named '" + name + "'; rename them, or use --ignore");
    }
    Column column = readable.get(name);
    if (column == null) {
      throw failure(
          "has the %s column '%s', where ghist needs integers or floats%s"
              .formatted(
                  unreadable.get(name),
                  name,
                  use.isEmpty() ? "; leave it out with --ignore" : " " + use));
    }
    return column;
  }

  private void checkPresent(String name, String use) {
    if (!has(name)) {
      String listed =
          table
              .names()
              .limit(NAMES_LISTED)
              .map(each -> "'" + each + "'")
              .collect(Collectors.joining(", "));
      long more = table.names().count() - NAMES_LISTED;
      throw failure(
          "has no column '%s' %s; its columns are %s%s"
              .formatted(name, use, listed, more > 0 ? " and " + more + " more" : ""));
    }
  }

  private void checkOnePlace() {
    Column first = features.getFirst();
    for (Column column : features) {
      if (!Objects.equals(placeOf(column), placeOf(first))) {
        throw failure(
            "has '%s' and '%s' in different places; the features must all be in host memory or all in one device buffer"
                .formatted(first.name(), column.name()));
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
