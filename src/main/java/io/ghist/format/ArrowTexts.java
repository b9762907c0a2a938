package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.data.TextPart;
import io.ghist.format.ArrowKind.Scalar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the Arrow arrays of one categorical column into text parts. Many threads may use it. */
final class ArrowTexts {
  private static final int PART_ROWS = 1 << 17;

  /** Texts in UTF-8, with null for a null, and the position among them of each row's. */
  private record Encoded(List<byte @Nullable []> values, int[] positions) {}

  private final ArrowNumbers numbers;
  private final IdentityHashMap<List<ArrowArray>, List<byte @Nullable []>> dictionaries =
      new IdentityHashMap<>();

  ArrowTexts(ArrowNumbers numbers) {
    this.numbers = numbers.passing();
  }

  List<TextPart> read(ArrowArray array) {
    if (!isStrings(array)) {
      return List.of(part(encoded(array)));
    }
    ArrowStrings strings = new ArrowStrings(array, numbers.scratch());
    TextPart[] parts = new TextPart[Math.ceilDiv(array.size(), PART_ROWS)];
    numbers
        .job()
        .forEach(
            parts.length,
            i -> {
              int count = Math.min(PART_ROWS, array.size() - i * PART_ROWS);
              TextPart part = new TextPart(count);
              strings.forEach(
                  i * PART_ROWS,
                  count,
                  (bytes, from, to) ->
                      part.add(bytes == null ? TextPart.NULL : part.intern(bytes, from, to)));
              parts[i] = part;
            });
    return List.of(parts);
  }

  /** Returns the texts of each dictionary that has been read, in no order. */
  synchronized Collection<List<byte @Nullable []>> dictionaries() {
    return dictionaries.values();
  }

  private static boolean isStrings(ArrowArray array) {
    return array.kind() instanceof ArrowKind.Strings
        || array.kind() instanceof ArrowKind.StringViews;
  }

  /** Interns only the values that occur, since many small batches may share a large dictionary. */
  private static TextPart part(Encoded encoded) {
    int unknown = TextPart.NULL - 1;
    int[] codes = new int[encoded.values.size() + 1];
    Arrays.fill(codes, unknown);
    codes[ArrowPositions.NULL + 1] = TextPart.NULL;
    TextPart part = new TextPart(encoded.positions.length);
    for (int position : encoded.positions) {
      if (codes[position + 1] == unknown) {
        byte[] text = encoded.values.get(position);
        codes[position + 1] = text == null ? TextPart.NULL : part.intern(text, 0, text.length);
      }
      part.add(codes[position + 1]);
    }
    return part;
  }

  private Encoded encoded(ArrowArray array) {
    if (array.kind() instanceof ArrowKind.Coded coded) {
      List<byte @Nullable []> values = dictionary(array.dictionary());
      return new Encoded(
          values,
          ArrowPositions.inDictionary(array, coded.positions(), values.size(), numbers.scratch()));
    }
    if (array.kind() instanceof ArrowKind.Runs runs) {
      int[] positions = ArrowPositions.inRuns(array, runs.ends().type(), numbers.scratch());
      return new Encoded(texts(array.children().getLast()), positions);
    }
    // What remains is a part of the null type.
    return new Encoded(Collections.singletonList(null), new int[array.size()]);
  }

  private synchronized List<byte @Nullable []> dictionary(List<ArrowArray> parts) {
    List<byte @Nullable []> texts = dictionaries.get(parts);
    if (texts == null) {
      texts = new ArrayList<>();
      for (ArrowArray part : parts) {
        texts.addAll(texts(part));
      }
      dictionaries.put(parts, texts);
    }
    return texts;
  }

  private List<byte @Nullable []> texts(ArrowArray array) {
    List<byte @Nullable []> texts = new ArrayList<>();
    if (isStrings(array)) {
      new ArrowStrings(array, numbers.scratch())
          .forEach(
              0,
              array.size(),
              (bytes, from, to) ->
                  texts.add(bytes == null ? null : Arrays.copyOfRange(bytes, from, to)));
    } else if (array.kind() instanceof Scalar kind) {
      HostColumn column =
          new HostColumn("", kind.type(), numbers.read(array, kind)).meaning(kind.unit());
      for (long row = 0; row < column.rows(); row++) {
        String text = Categories.textOf(column, row);
        texts.add(text == null ? null : text.getBytes(UTF_8));
      }
    } else {
      Encoded encoded = encoded(array);
      for (int position : encoded.positions) {
        texts.add(position == ArrowPositions.NULL ? null : encoded.values.get(position));
      }
    }
    return texts;
  }
}
