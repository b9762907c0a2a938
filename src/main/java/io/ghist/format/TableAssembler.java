package io.ghist.format;

import static java.util.Objects.requireNonNullElse;

import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Schema;

/** Collects the arrays of any number of Arrow batches into a table. */
final class TableAssembler {
  private final List<ArrowColumn> columns = new ArrayList<>();
  private final Set<String> rowNames = new LinkedHashSet<>();
  private List<String> uneven = List.of();

  TableAssembler(Schema schema, ReadOptions options) {
    for (int i = 0; i < schema.fieldsLength(); i++) {
      Field field = schema.fields(i);
      String name = requireNonNullElse(field.name(), "");
      columns.add(new ArrowColumn(name, ArrowKinds.of(field), options.ignored().contains(name)));
    }
    for (int i = 0; i < schema.customMetadataLength(); i++) {
      KeyValue entry = schema.customMetadata(i);
      if (PandasIndex.KEY.equals(entry.key())) {
        rowNames.addAll(PandasIndex.columns(requireNonNullElse(entry.value(), "")));
      }
    }
  }

  static GHistException mismatch(Path part, String found, Path first, String expected) {
    return new GHistException(
        "%s has %s where %s has %s; the parts of a table need the same columns"
            .formatted(part, found, first, expected));
  }

  static void leaveOutUnevenRowNames(List<TableAssembler> parts) {
    List<String> marked =
        parts.stream().flatMap(part -> part.rowNames.stream()).distinct().toList();
    List<String> uneven =
        UnevenRowNames.among(marked, parts.stream().map(TableAssembler::headings).toList());
    for (TableAssembler part : parts) {
      part.uneven = uneven;
      part.columns.removeIf(column -> uneven.contains(column.name()));
    }
  }

  private List<UnevenRowNames.Heading> headings() {
    return columns.stream()
        .map(column -> new UnevenRowNames.Heading(column.name(), column.kind().description()))
        .toList();
  }

  List<ArrowColumn> columns() {
    return columns;
  }

  /** Appends the rows of another, whose columns these {@link ArrowColumn#accepts accept}. */
  void addAll(TableAssembler part) {
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).addAll(part.columns.get(i));
    }
    rowNames.addAll(part.rowNames);
  }

  /** Makes a table, with whatever has to be converted in {@code arena}. */
  Table build(String source, Arena arena, Job job) {
    ArrowColumn.Target target = new ArrowColumn.Target(source, arena, new Slabs(arena), job);
    List<ArrowColumn> slow = new ArrayList<>();
    for (ArrowColumn column : columns) {
      if (column.isQuick()) {
        column.convert(target);
      } else {
        slow.add(column);
      }
    }
    job.forEach(slow.size(), i -> slow.get(i).convert(target));
    List<HostColumn> dense = new ArrayList<>();
    List<Table.Sparse> sparse = new ArrayList<>();
    List<Table.Unreadable> unreadable = new ArrayList<>();
    List<String> index = new ArrayList<>();
    for (ArrowColumn column : columns) {
      dense.addAll(column.dense);
      sparse.addAll(column.sparse);
      unreadable.addAll(column.unreadable);
      // The metadata of pandas outlives columns that were dropped later.
      if (rowNames.contains(column.name())) {
        index.add(column.name());
      }
    }
    index.addAll(uneven);
    UnevenRowNames.setAside(uneven, source).forEach(unreadable::add);
    return new Table(source, dense, unreadable, sparse, new Table.Marks(null, null, index));
  }
}
