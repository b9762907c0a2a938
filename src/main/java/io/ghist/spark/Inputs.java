package io.ghist.spark;

import io.ghist.index.Carried;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.parts.Heading;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a dataset that ghist reads. A name is matched as it is, never parsed.
 *
 * @param features the names of the columns to bin
 * @param columns those, and then any that an index carries
 */
record Inputs(List<String> features, List<Source> columns) implements Serializable {
  /** A column, and its position in the dataset. */
  record Source(String name, int position, DataType type) implements Serializable {
    boolean isVector() {
      return type.equals(SQLDataTypes.VectorType());
    }
  }

  /** Finds a stage's input columns, which for a model are by default the features of its cuts. */
  static Inputs of(GHistParams<?> stage, StructType schema, @Nullable HistogramCuts cuts) {
    List<String> names = names(stage, cuts);
    Map<String, Integer> positions = positions(schema);
    Set<String> seen = new HashSet<>();
    List<Source> columns = new ArrayList<>();
    for (String name : names) {
      Source column = find(name, "to bin", positions, schema);
      require(seen.add(name), "column '%s' is among the input columns twice", name);
      if (column.isVector()) {
        require(names.size() == 1, "column '%s' holds vectors, so it must be the only input", name);
      } else {
        require(
            cuts == null || cuts.indexOf(name) >= 0, "the model has no cuts for column '%s'", name);
      }
      columns.add(column);
    }
    return new Inputs(names, columns);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not among the dependencies.
  static void require(boolean condition, String problem, Object... details) {
    if (!condition) {
      throw new IllegalArgumentException(problem.formatted(details));
    }
  }

  /** Returns these columns and the carried ones. */
  Inputs with(Map<Carried, String> carried, StructType schema) {
    Map<String, Integer> positions = positions(schema);
    List<Source> all = new ArrayList<>(columns);
    carried.forEach(
        (role, name) -> {
          Source column = find(name, "for the " + role, positions, schema);
          require(
              !features.contains(name),
              "column '%s' cannot be both an input and the %s",
              name,
              role);
          require(
              !column.isVector() && (role != Carried.WEIGHT || !Cells.field(column).text()),
              "column '%s' is %s, which cannot be the %s",
              name,
              column.type().simpleString(),
              role);
          if (!all.contains(column)) {
            all.add(column);
          }
        });
    return new Inputs(features, all);
  }

  boolean isVector() {
    return columns.getFirst().isVector();
  }

  Heading heading() {
    return new Heading(
        columns.stream().filter(column -> !column.isVector()).map(Cells::field).toList(),
        isVector() ? features.getFirst() : null);
  }

  List<Integer> positions() {
    return columns.stream().map(Source::position).toList();
  }

  private static List<String> names(GHistParams<?> stage, @Nullable HistogramCuts cuts) {
    String one = Settings.orNull(stage, stage.inputCol());
    String[] many = Settings.orNull(stage, stage.inputCols());
    require(one == null || many == null, "set inputCol or inputCols, not both");
    List<String> names =
        one != null
            ? List.of(one)
            : many != null
                ? List.of(many)
                : cuts != null
                    ? cuts.features().stream().map(FeatureCuts::name).toList()
                    : List.of();
    require(!names.isEmpty(), "set inputCol or inputCols to the columns to bin");
    return names;
  }

  /** Maps each name to its column, or to -1 if it has several. */
  private static Map<String, Integer> positions(StructType schema) {
    Map<String, Integer> positions = new HashMap<>();
    StructField[] fields = schema.fields();
    for (int i = 0; i < fields.length; i++) {
      positions.merge(fields[i].name(), i, (_, _) -> -1);
    }
    return positions;
  }

  private static Source find(
      String name, String use, Map<String, Integer> positions, StructType schema) {
    Integer position = positions.get(name);
    if (position == null) {
      throw new IllegalArgumentException(
          "the dataset has no column '%s' %s; it is %s"
              .formatted(name, use, schema.simpleString()));
    }
    require(position >= 0, "the dataset has several columns named '%s'; rename them", name);
    Source column = new Source(name, position, schema.fields()[position].dataType());
    if (!column.isVector()) {
      var _ = Cells.field(column);
    }
    return column;
  }
}
