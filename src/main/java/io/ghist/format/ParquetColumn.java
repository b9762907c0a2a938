package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.HostColumn.Chunk;
import io.ghist.data.Unit;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * Decodes one top-level column from all row groups of a table. Content that cannot be a feature
 * throws {@link ParquetMisfit}.
 */
final class ParquetColumn {

  private final List<ParquetPart.Group> groups;
  private final int position;
  private final String name;
  private final Slabs memory;
  private final Job job;

  ParquetColumn(List<ParquetPart.Group> groups, int position, String name, Slabs memory, Job job) {
    this.groups = groups;
    this.position = position;
    this.name = name;
    this.memory = memory;
    this.job = job;
  }

  HostColumn numbers(ParquetField.Numbers shape) {
    ColumnType type = shape.values().type();
    return inFirstUnitThatFits(
        shape.values(),
        unit -> {
          List<Chunk> chunks =
              map(
                  ParquetField.Numbers.class,
                  (group, own) -> as(type, own.values(), rows(group, own.values(), unit).slots()),
                  rows -> nulls(rows, type));
          return new HostColumn(name, type, chunks).meaning(unit);
        });
  }

  HostColumn nulls() {
    List<Chunk> chunks = new ArrayList<>();
    for (ParquetPart.Group group : groups) {
      chunks.add(nulls(group.rows(), ColumnType.FLOAT32));
    }
    return new HostColumn(name, ColumnType.FLOAT32, chunks);
  }

  HostColumn texts(ParquetField.Texts shape) {
    ParquetTexts texts = new ParquetTexts(name, shape.ordered(), memory);
    List<List<Chunk>> chunks =
        map(
            ParquetField.Texts.class,
            (group, own) -> group.decode(own.leaf(), texts::read),
            rows -> texts.nulls(rows, job));
    return texts.column(chunks.stream().flatMap(List::stream).toList(), job);
  }

  /** Returns a column per element. */
  List<HostColumn> lists(ParquetField.Lists shape) {
    ColumnType type = shape.elements().type();
    return inFirstUnitThatFits(
        shape.elements(),
        unit -> {
          List<List<Chunk>> chunks =
              map(
                  ParquetField.Lists.class,
                  (group, own) ->
                      group.decode(
                          own.elements().leaf(),
                          pages -> ParquetLists.read(name, pages, own, unit, memory)),
                  rows -> Collections.nCopies(shape.size(), nulls(rows, type)));
          return IntStream.range(0, shape.size())
              .mapToObj(
                  i ->
                      new HostColumn(
                          name + "[" + i + "]",
                          type,
                          chunks.stream().map(it -> it.get(i)).toList()))
              .map(column -> column.meaning(unit))
              .toList();
        });
  }

  List<MapColumn.Chunk> maps() {
    Chunk none = nulls(0, ColumnType.INT64);
    return map(
        ParquetField.Maps.class,
        (group, own) -> ParquetMaps.read(group, own, memory, job),
        rows -> new MapColumn.Chunk(nulls(rows, ColumnType.INT32), none, none));
  }

  private Chunk as(ColumnType type, ParquetNumbers stored, Chunk chunk) {
    try {
      return IntegerParts.widens(stored.toString(), type.toString())
          ? IntegerParts.asFloats(name, chunk, memory, job)
          : chunk;
    } catch (GHistException e) {
      throw new ParquetMisfit(e);
    }
  }

  private ParquetRows rows(ParquetPart.Group group, ParquetNumbers numbers, Unit unit) {
    return group.decode(numbers.leaf(), pages -> new ParquetRows(pages, numbers, unit, memory));
  }

  /** Converts each row group by the shape in its own file, which may also be the null type. */
  private <S extends ParquetField.Shape, T> List<T> map(
      Class<S> kind, BiFunction<ParquetPart.Group, S, T> typed, LongFunction<T> nulls) {
    List<T> results = new ArrayList<>(Collections.nCopies(groups.size(), null));
    job.forEach(
        groups.size(),
        i -> {
          ParquetPart.Group group = groups.get(i);
          ParquetField.Shape shape = group.shape(position);
          results.set(
              i,
              kind.isInstance(shape)
                  ? typed.apply(group, kind.cast(shape))
                  : nulls.apply(group.rows()));
        });
    return results;
  }

  private Chunk nulls(long rows, ColumnType type) {
    return new ArrowNumbers(memory, memory, job).nulls(rows, type.bytes());
  }

  private static <T> T inFirstUnitThatFits(ParquetNumbers numbers, Function<Unit, T> reader) {
    for (int i = 0; ; i++) {
      try {
        return reader.apply(numbers.units().get(i));
      } catch (ParquetMisfit e) {
        if (i == numbers.units().size() - 1) {
          throw e;
        }
      }
    }
  }
}
