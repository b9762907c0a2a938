package io.ghist.format;

import dev.hardwood.internal.reader.HardwoodContextImpl;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Joins Parquet files into a table, decoding several columns at a time. */
final class ParquetTable {
  /** What one top-level column becomes. */
  private static final class Result {
    final List<HostColumn> columns = new ArrayList<>();
    final List<Table.Sparse> sparse = new ArrayList<>();
    final List<Table.Unreadable> unreadable = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();
  }

  private final List<ParquetPart> parts;
  private final List<ParquetPart.Group> groups;
  private final String source;
  private final Arena arena;
  private final ReadOptions options;
  private final Job job;
  private final Slabs memory;

  private ParquetTable(
      List<ParquetPart> parts, String source, Arena arena, ReadOptions options, Job job) {
    this.parts = parts;
    this.source = source;
    this.arena = arena;
    this.options = options;
    this.job = job;
    groups = parts.stream().flatMap(part -> part.groups().stream()).toList();
    memory = new Slabs(arena);
  }

  static Table read(
      List<InputFile> files, String source, Arena arena, ReadOptions options, Job job) {
    try (HardwoodContextImpl codecs = HardwoodContextImpl.create(1)) {
      List<ParquetPart> parts = new ArrayList<>();
      for (InputFile file : files) {
        job.checkInterrupt();
        parts.add(new ParquetPart(file.path(), file.content(arena), codecs, job));
      }
      return new ParquetTable(parts, source, arena, options, job).table();
    }
  }

  private Table table() {
    List<String> rowNames = rowNames();
    List<String> uneven =
        UnevenRowNames.among(rowNames, parts.stream().map(ParquetPart::headings).toList());
    parts.forEach(part -> part.leaveOut(uneven));
    parts.forEach(this::checkSameColumns);
    Result[] results = new Result[parts.getFirst().fields().size()];
    job.forEach(results.length, position -> results[position] = decode(position));
    Result all = new Result();
    for (Result result : results) {
      all.columns.addAll(result.columns);
      all.sparse.addAll(result.sparse);
      all.unreadable.addAll(result.unreadable);
      result.warnings.forEach(options.warnings());
    }
    UnevenRowNames.setAside(uneven, source).forEach(all.unreadable::add);
    Table.Marks marks = new Table.Marks(null, null, rowNames);
    return new Table(source, all.columns, all.unreadable, all.sparse, marks);
  }

  /** The metadata of pandas outlives columns that were dropped later. */
  private List<String> rowNames() {
    Set<String> marked = new HashSet<>();
    parts.forEach(part -> marked.addAll(part.rowNames()));
    return parts.stream()
        .flatMap(part -> part.fields().stream())
        .map(ParquetField::name)
        .filter(marked::contains)
        .distinct()
        .toList();
  }

  /** Returns the part that the others must join: the first without the null type there. */
  private ParquetPart model(int position) {
    return parts.stream()
        .filter(part -> !isNull(part, position))
        .findFirst()
        .orElse(parts.getFirst());
  }

  private void checkSameColumns(ParquetPart part) {
    for (int i = 0; i < Math.max(parts.getFirst().fields().size(), part.fields().size()); i++) {
      ParquetPart model = model(i);
      if (!joins(part, model, i)) {
        throw TableAssembler.mismatch(
            part.path(), describe(part, i), model.path(), describe(model, i));
      }
    }
  }

  private boolean joins(ParquetPart part, ParquetPart model, int position) {
    if (position >= Math.min(part.fields().size(), model.fields().size())) {
      return false;
    }
    ParquetField field = part.fields().get(position);
    ParquetField expected = model.fields().get(position);
    return field.name().equals(expected.name())
        && (options.ignored().contains(field.name())
            || isNull(part, position)
            || IntegerParts.join(field.shape().type(), expected.shape().type()));
  }

  private static boolean isNull(ParquetPart part, int position) {
    return position < part.fields().size()
        && part.fields().get(position).shape() instanceof ParquetField.Nulls;
  }

  private static String describe(ParquetPart part, int position) {
    if (position >= part.fields().size()) {
      return "no further column";
    }
    ParquetField field = part.fields().get(position);
    return field.shape().type() + " column '" + field.name() + "'";
  }

  /** Returns the field whose type the column gets. */
  private ParquetField widest(int position) {
    ParquetField model = model(position).fields().get(position);
    return parts.stream()
        .map(part -> part.fields().get(position))
        .filter(field -> IntegerParts.widens(model.shape().type(), field.shape().type()))
        .findFirst()
        .orElse(model);
  }

  private Result decode(int position) {
    ParquetField field = widest(position);
    String name = field.name();
    String type = field.shape().type();
    String title = "column '" + name + "' of " + source;
    ParquetColumn column = new ParquetColumn(groups, position, name, memory, job);
    Result result = new Result();
    try {
      switch (options.ignored().contains(name) ? new ParquetField.Other(type) : field.shape()) {
        case ParquetField.Numbers numbers when numbers.dictionary() -> {
          result.columns.add(
              NumberCategories.of(column.numbers(numbers), numbers.ordered(), memory, job)
                  .orElseThrow(() -> ParquetTexts.tooMany(name)));
          if (numbers.ordered()) {
            result.warnings.add(
                title + " is ordered by value, as Parquet keeps no other order of numbers");
          }
        }
        case ParquetField.Numbers numbers -> result.columns.add(column.numbers(numbers));
        case ParquetField.Nulls _ -> result.columns.add(column.nulls());
        case ParquetField.Texts texts -> result.columns.add(column.texts(texts));
        case ParquetField.Lists lists -> result.columns.addAll(column.lists(lists));
        case ParquetField.Maps shape -> {
          MapColumn maps = new MapColumn(title, shape.types(), column.maps(), arena, job);
          result.sparse.add(new Table.Sparse(name, maps.rows(), maps));
        }
        case ParquetField.Other _ -> result.unreadable.add(new Table.Unreadable(name, type));
      }
    } catch (ParquetMisfit e) {
      String problem = source + ": " + e.getMessage() + ", or leave the column out with --ignore";
      result.unreadable.add(new Table.Unreadable(name, type, problem));
    }
    return result;
  }
}
