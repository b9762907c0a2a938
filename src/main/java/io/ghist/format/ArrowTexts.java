package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.data.Categories;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.HostColumn.Chunk;
import io.ghist.data.TextNumbers;
import io.ghist.data.TextPart;
import io.ghist.format.ArrowKind.Scalar;
import io.ghist.support.Job;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the Arrow arrays of one categorical column into codes. Many threads may use it. */
final class ArrowTexts {
  /** Adds one of the {@link Windows} of an array to a part. */
  private interface Rows {
    void add(long from, int count, TextPart part);
  }

  /** Values in UTF-8, with null for a null. */
  private final class Values {
    final List<byte @Nullable []> list;
    final DictionaryCodes codes;

    Values(List<byte @Nullable []> list) {
      this.list = list;
      codes = new DictionaryCodes(list.size(), position -> code(list.get(position)));
    }
  }

  private record Encoded(Values values, ArrowPositions positions) {}

  private record Dictionary(List<ArrowArray> parts, Values values) {}

  private final TextNumbers texts = new TextNumbers();
  private final @Nullable DictionaryOrder order;

  /** Batches are read in order, so only the latest dictionaries are needed again. */
  private final Deque<Dictionary> latest = new ArrayDeque<>();

  ArrowTexts(boolean ordered) {
    order = ordered ? new DictionaryOrder() : null;
  }

  List<Chunk> read(ArrowArray array, ArrowNumbers numbers) {
    if (texts.isOverfull()) {
      return List.of();
    }
    Rows rows = rows(array, numbers);
    Chunk[] chunks = new Chunk[Windows.count(array.rows())];
    Windows.inParallel(
        array.rows(),
        numbers.job(),
        (from, count) -> {
          TextPart part = new TextPart(count, numbers.memory());
          rows.add(from, count, part);
          chunks[(int) (from / Windows.ROWS)] = part.finish().getFirst();
        });
    return List.of(chunks);
  }

  /** As {@link TextNumbers#column}, of all that has been read. */
  Optional<HostColumn> column(String name, List<Chunk> chunks, Job job) {
    return order == null
        ? texts.column(name, chunks)
        : texts.columnInOrder(name, chunks, order.merge(name), true, job);
  }

  private Rows rows(ArrowArray array, ArrowNumbers numbers) {
    if (isStrings(array)) {
      ArrowStrings strings = new ArrowStrings(array, numbers.scratch());
      return (first, count, part) ->
          strings.forEach(
              first,
              count,
              (bytes, from, to) ->
                  part.add(bytes == null ? TextPart.NULL : texts.intern(bytes, from, to)));
    }
    if (array.kind() instanceof ArrowKind.Runs runs) {
      return runs(array, runs, numbers);
    }
    Encoded encoded = encoded(array, numbers.passing());
    return (from, count, part) ->
        encoded.values.codes.add(encoded.positions.of(from, count), count, part);
  }

  /** Runs may be as many as rows, so their texts become codes off the heap first. */
  private Rows runs(ArrowArray array, ArrowKind.Runs runs, ArrowNumbers numbers) {
    ArrowPositions positions = ArrowPositions.inRuns(array, runs.ends().type(), numbers.scratch());
    HostColumn codes =
        new HostColumn("", ColumnType.INT32, read(array.children().getLast(), numbers.passing()));
    return (from, count, part) -> {
      for (int run : positions.of(from, count)) {
        double code = texts.isOverfull() ? Double.NaN : codes.getDouble(run);
        part.add(Double.isNaN(code) ? TextPart.NULL : (int) code);
      }
    };
  }

  private int code(byte @Nullable [] text) {
    return text == null ? TextPart.NULL : texts.intern(text, 0, text.length);
  }

  private static boolean isStrings(ArrowArray array) {
    return array.kind() instanceof ArrowKind.Strings
        || array.kind() instanceof ArrowKind.StringViews;
  }

  private Encoded encoded(ArrowArray array, ArrowNumbers numbers) {
    if (array.kind() instanceof ArrowKind.Coded coded) {
      Values values = dictionary(array.dictionary(), numbers);
      return new Encoded(
          values,
          ArrowPositions.inDictionary(
              array, coded.positions(), values.list.size(), numbers.scratch()));
    }
    if (array.kind() instanceof ArrowKind.Runs runs) {
      ArrowPositions positions =
          ArrowPositions.inRuns(array, runs.ends().type(), numbers.scratch());
      return new Encoded(new Values(texts(array.children().getLast(), numbers)), positions);
    }
    // What remains is a part of the null type.
    return new Encoded(new Values(Collections.singletonList(null)), (_, count) -> new int[count]);
  }

  @SuppressWarnings("ReferenceEquality") // Batches with one dictionary share its list.
  private synchronized Values dictionary(List<ArrowArray> parts, ArrowNumbers numbers) {
    for (Dictionary known : latest) {
      if (known.parts == parts) {
        return known.values;
      }
    }
    List<byte @Nullable []> list = new ArrayList<>();
    for (ArrowArray part : parts) {
      list.addAll(texts(part, numbers));
    }
    if (order != null) {
      order.add(list);
    }
    if (latest.size() > numbers.job().threads()) {
      latest.removeLast();
    }
    latest.addFirst(new Dictionary(parts, new Values(list)));
    return latest.getFirst().values;
  }

  private List<byte @Nullable []> texts(ArrowArray array, ArrowNumbers numbers) {
    List<byte @Nullable []> list = new ArrayList<>();
    if (isStrings(array)) {
      new ArrowStrings(array, numbers.scratch())
          .forEach(
              0,
              array.rows(),
              (bytes, from, to) ->
                  list.add(bytes == null ? null : Arrays.copyOfRange(bytes, from, to)));
    } else if (array.kind() instanceof Scalar kind) {
      HostColumn column =
          new HostColumn("", kind.type(), numbers.read(array, kind)).meaning(kind.unit());
      for (long row = 0; row < column.rows(); row++) {
        String text = Categories.textOf(column, row);
        list.add(text == null ? null : text.getBytes(UTF_8));
      }
    } else {
      Encoded encoded = encoded(array, numbers);
      Windows.inTurn(
          array.rows(),
          numbers.job(),
          (from, count) -> {
            for (int position : encoded.positions.of(from, count)) {
              list.add(position == ArrowPositions.NULL ? null : encoded.values.list.get(position));
            }
          });
    }
    return list;
  }
}
