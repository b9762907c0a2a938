package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.HostColumn.Chunk;
import io.ghist.data.Unit;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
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
  /** Few enough lists that they stay in the cache while each column takes its element. */
  private static final int TRANSPOSED_ROWS = 256;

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
    ParquetTexts texts =
        new ParquetTexts(
            name, shape.ordered(), groups.stream().mapToLong(ParquetPart.Group::rows).sum());
    for (ParquetPart.Group group : groups) {
      if (group.shape(position) instanceof ParquetField.Texts own) {
        group.decode(own.leaf(), texts::add);
      } else {
        texts.addNulls(Math.toIntExact(group.rows()));
      }
    }
    return texts.column(job);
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
                  (group, own) -> elements(group, own, unit),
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
        this::entries,
        rows -> new MapColumn.Chunk(nulls(rows, ColumnType.INT32), none, none));
  }

  /** A map without entries still has a slot, which marking the map as null leaves out. */
  private MapColumn.Chunk entries(ParquetPart.Group group, ParquetField.Maps shape) {
    ParquetRows keys = rows(group, shape.keys(), Unit.NONE);
    int[] starts = keys.starts();
    Chunk values =
        group.decode(
            shape.values().leaf(),
            pages -> {
              ParquetRows found = new ParquetRows(pages, shape.values(), Unit.NONE, memory);
              ParquetPages.check(Arrays.equals(found.starts(), starts), "keys lack values");
              return found.slots();
            });
    BitSet empty = new BitSet();
    for (int row = 0; row < group.rows(); row++) {
      empty.set(row, keys.isNull(starts[row]));
    }
    return new MapColumn.Chunk(
        chunk(starts.length - 1, MemorySegment.ofArray(starts), empty), keys.slots(), values);
  }

  private List<Chunk> elements(ParquetPart.Group group, ParquetField.Lists shape, Unit unit) {
    try (Arena scratch = Arena.ofConfined()) {
      ParquetNumbers numbers = shape.elements();
      ParquetRows lists =
          group.decode(numbers.leaf(), pages -> new ParquetRows(pages, numbers, unit, scratch));
      int[] starts = lists.starts();
      for (int row = 0; row < group.rows(); row++) {
        int length = starts[row + 1] - starts[row];
        if (length != shape.size() && (length != 1 || !lists.isNull(starts[row]))) {
          throw new ParquetMisfit(
              name,
              "has a list of %d elements among lists of %d; give them one size"
                  .formatted(length, shape.size()));
        }
      }
      return transpose(lists, shape.size(), numbers.type().bytes());
    }
  }

  /** A null list is null in every column. */
  private List<Chunk> transpose(ParquetRows lists, int width, int size) {
    int[] starts = lists.starts();
    int rows = starts.length - 1;
    MemorySegment stored = lists.slots().values();
    MemorySegment[] columns = new MemorySegment[width];
    BitSet[] nulls = new BitSet[width];
    Arrays.setAll(columns, _ -> memory.allocate((long) rows * size));
    Arrays.setAll(nulls, _ -> new BitSet());
    for (int from = 0; from < rows; from += TRANSPOSED_ROWS) {
      job.checkInterrupt();
      for (int at = 0; at < width; at++) {
        for (int row = from; row < rows && row - from < TRANSPOSED_ROWS; row++) {
          int slot = Math.min(starts[row] + at, starts[row + 1] - 1);
          MemorySegment.copy(stored, (long) slot * size, columns[at], (long) row * size, size);
          if (lists.isNull(slot)) {
            nulls[at].set(row);
          }
        }
      }
    }
    return IntStream.range(0, width).mapToObj(at -> chunk(rows, columns[at], nulls[at])).toList();
  }

  private Chunk as(ColumnType type, ParquetNumbers stored, Chunk chunk) {
    try {
      return IntegerParts.widens(stored.toString(), type.toString())
          ? IntegerParts.asFloats(name, chunk, memory)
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

  private static Chunk chunk(int rows, MemorySegment values, BitSet nulls) {
    if (nulls.isEmpty()) {
      return new Chunk(rows, values, null);
    }
    nulls.flip(0, rows);
    long[] validity = Arrays.copyOf(nulls.toLongArray(), Math.ceilDiv(rows, Long.SIZE));
    return new Chunk(rows, values, MemorySegment.ofArray(validity));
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
