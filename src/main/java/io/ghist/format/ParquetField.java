package io.ghist.format;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.schema.ColumnSchema;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.schema.SchemaNode;
import io.ghist.data.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A top-level column of a Parquet file, and what ghist makes of it. */
record ParquetField(String name, Shape shape) {
  /** How a column is read. Columns of several files can be joined if their types are equal. */
  sealed interface Shape {
    String type();
  }

  record Numbers(ParquetNumbers values, boolean dictionary, boolean ordered) implements Shape {
    @Override
    public String type() {
      return (ordered ? "ordered " : "") + (dictionary ? "dictionary of " : "") + values;
    }
  }

  record Texts(int leaf, boolean ordered) implements Shape {
    @Override
    public String type() {
      return ordered ? "ordered dictionary" : "text";
    }
  }

  record Lists(ParquetNumbers elements, int size) implements Shape {
    @Override
    public String type() {
      return elements + "[" + size + "]";
    }
  }

  record Maps(ParquetNumbers keys, ParquetNumbers values, MapColumn.Types types) implements Shape {
    @Override
    public String type() {
      return types.toString();
    }
  }

  /** The null type, which joins any other. */
  record Nulls() implements Shape {
    @Override
    public String type() {
      return "null";
    }
  }

  record Other(String type) implements Shape {}

  static List<ParquetField> all(FileSchema schema, Map<String, String> metadata) {
    List<SchemaNode> nodes = schema.getRootNode().children();
    String arrow = metadata.get(ArrowHint.KEY);
    List<ArrowHint> hints = arrow == null ? List.of() : ArrowHint.parse(arrow);
    List<ParquetField> fields = new ArrayList<>();
    for (int i = 0; i < nodes.size(); i++) {
      SchemaNode node = nodes.get(i);
      // A program that adds or drops columns may pass on the metadata of its input unchanged.
      boolean fits = i < hints.size() && hints.get(i).name().equals(node.name());
      fields.add(
          new ParquetField(node.name(), shape(schema, node, fits ? hints.get(i) : ArrowHint.NONE)));
    }
    return fields;
  }

  private static Shape shape(FileSchema schema, SchemaNode node, ArrowHint hint) {
    if (node.repetitionType() == RepetitionType.REPEATED) {
      return new Other("List");
    }
    return switch (node) {
      case SchemaNode.PrimitiveNode leaf -> flat(schema.getColumn(leaf.columnIndex()), hint);
      case SchemaNode.GroupNode group when group.isList() -> {
        ParquetNumbers elements = nested(schema, group.getListElement(), hint.unit());
        yield elements != null && hint.listSize() > 0
            ? new Lists(elements, hint.listSize())
            : new Other("List");
      }
      case SchemaNode.GroupNode group when group.isMap() -> map(schema, group);
      case SchemaNode.GroupNode _ -> new Other("Struct");
    };
  }

  private static Shape flat(ColumnSchema column, ArrowHint hint) {
    LogicalType logical = column.logicalType();
    if (logical instanceof LogicalType.NullType) {
      return new Nulls();
    }
    if (logical instanceof LogicalType.StringType
        || logical instanceof LogicalType.EnumType
        || logical instanceof LogicalType.JsonType) {
      return new Texts(column.columnIndex(), hint.ordered());
    }
    ParquetNumbers numbers = ParquetNumbers.of(column, hint.unit());
    return numbers == null
        ? new Other("Binary")
        : new Numbers(numbers, hint.dictionary(), hint.ordered());
  }

  private static Shape map(FileSchema schema, SchemaNode.GroupNode group) {
    ParquetNumbers keys = nested(schema, group.getMapKey(), Unit.NONE);
    ParquetNumbers values = nested(schema, group.getMapValue(), Unit.NONE);
    if (keys == null || values == null || !keys.isPlain() || !values.isPlain()) {
      return new Other("Map");
    }
    // A null key could not be told from a map without entries.
    if (keys.column().repetitionType() != RepetitionType.REQUIRED) {
      return new Other("Map");
    }
    MapColumn.Types types = MapColumn.Types.of(keys.type(), values.type());
    return types == null ? new Other("Map") : new Maps(keys, values, types);
  }

  private static @Nullable ParquetNumbers nested(
      FileSchema schema, @Nullable SchemaNode node, Unit declared) {
    return node instanceof SchemaNode.PrimitiveNode leaf && leaf.maxRepetitionLevel() == 1
        ? ParquetNumbers.of(schema.getColumn(leaf.columnIndex()), declared)
        : null;
  }
}
