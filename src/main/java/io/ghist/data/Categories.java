package io.ghist.data;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The texts that a column's integers stand for: the integer i is text number i.
 *
 * @param texts distinct texts, of which some may not occur
 * @param ordered whether their order is the user's, to be kept; if not, it means nothing
 */
public record Categories(List<String> texts, boolean ordered) implements Meaning {
  /** The most distinct values that a categorical column can have. */
  public static final int MAX_DISTINCT = 1 << 20;

  /** The order of texts' UTF-8 bytes, which is that of their code points. */
  @Internal public static final Comparator<String> UTF_8_ORDER = Categories::compare;

  /** Copies the texts. */
  public Categories {
    texts = List.copyOf(texts);
    if (new HashSet<>(texts).size() < texts.size()) {
      throw new IllegalArgumentException("the texts of categories must be distinct");
    }
  }

  /** Writes a number as a category: a whole one alike in every type, so that 3.0 is "3". */
  @Internal
  public static String textOf(Number value) {
    return MissingValue.of(value) instanceof BigInteger whole ? whole.toString() : value.toString();
  }

  /** Returns a cell as a category, or null if it is missing. */
  @Internal
  public static @Nullable String textOf(HostColumn column, long row) {
    double value = column.getDouble(row);
    return column.type().valueType().isFloat() && value % 1 == 0
        ? textOf(value)
        : column.getText(row);
  }

  /** Returns the text that a number of a column stands for. */
  @Internal
  public String text(String column, long number) {
    if (number < 0 || number >= texts.size()) {
      throw new GHistException(
          "column '%s' refers to text number %d, but has %d texts"
              .formatted(column, number, texts.size()));
    }
    return texts.get((int) number);
  }

  /**
   * Joins the parts of a text column as int32, with just the texts that occur, sorted unless they
   * are ordered. How a reader happened to number them then leaves no trace.
   */
  @Internal
  public static HostColumn inOrderOfTexts(List<HostColumn> parts, Arena arena) {
    String name = parts.getFirst().name();
    Categories first = (Categories) parts.getFirst().meaning();
    // Different lists do not say how their texts go together.
    boolean ordered =
        first.ordered && parts.stream().allMatch(part -> part.meaning().equals(first));
    Map<String, Integer> numbers = ordered ? new LinkedHashMap<>() : new TreeMap<>(UTF_8_ORDER);
    for (HostColumn part : parts) {
      Categories own = (Categories) part.meaning();
      BitSet used = new BitSet();
      part.forEachPresent(
          (_, code) -> {
            var _ = own.text(name, code);
            used.set((int) code);
          });
      used.stream().forEach(code -> numbers.put(own.texts.get(code), 0));
    }
    List<String> texts = List.copyOf(numbers.keySet());
    IntStream.range(0, texts.size()).forEach(number -> numbers.put(texts.get(number), number));
    List<HostColumn.Chunk> chunks = new ArrayList<>();
    for (HostColumn part : parts) {
      int[] renumbered =
          ((Categories) part.meaning())
              .texts.stream().mapToInt(text -> numbers.getOrDefault(text, 0)).toArray();
      MemorySegment codes = arena.allocate(JAVA_INT, part.rows());
      part.forEachPresent((row, code) -> codes.setAtIndex(JAVA_INT, row, renumbered[(int) code]));
      chunks.add(
          new HostColumn.Chunk(
              part.rows(),
              codes.asReadOnly(),
              CanonicalCopy.bitmap(
                  part, 0, part.rows(), bytes -> NativeMemory.allocate(arena, bytes))));
    }
    return new HostColumn(name, ColumnType.INT32, chunks).meaning(new Categories(texts, ordered));
  }

  private static int compare(String a, String b) {
    for (int i = 0, common = Math.min(a.length(), b.length()); i < common; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return Integer.compare(a.length(), b.length());
  }
}
