package io.ghist.data;

import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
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
   * Returns a text column as int32, with just the texts that occur, sorted unless they are ordered.
   * How a reader happened to number them then leaves no trace. Any other column stays as it is.
   */
  @Internal
  public static HostColumn inOrderOfTexts(HostColumn column) {
    if (!(column.meaning() instanceof Categories old)) {
      return column;
    }
    int[] codes = new int[Math.toIntExact(column.rows())];
    long[] validity = new long[Math.ceilDiv(codes.length, Long.SIZE)];
    column.copyValidity(0, codes.length, validity);
    BitSet used = new BitSet();
    for (int row = 0; row < codes.length; row++) {
      double code = column.getDouble(row);
      if (!Double.isNaN(code)) {
        var _ = old.text(column.name(), (long) code);
        codes[row] = (int) code;
        used.set(codes[row]);
      }
    }
    Comparator<Integer> order =
        old.ordered ? Comparator.naturalOrder() : Comparator.comparing(old.texts::get, UTF_8_ORDER);
    List<Integer> kept = used.stream().boxed().sorted(order).toList();
    int[] numbers = new int[old.texts.size() + 1];
    IntStream.range(0, kept.size()).forEach(number -> numbers[kept.get(number)] = number);
    Arrays.setAll(codes, row -> numbers[codes[row]]);
    HostColumn.Chunk chunk =
        new HostColumn.Chunk(
            codes.length, MemorySegment.ofArray(codes), MemorySegment.ofArray(validity));
    return new HostColumn(column.name(), ColumnType.INT32, List.of(chunk))
        .meaning(new Categories(kept.stream().map(old.texts::get).toList(), old.ordered));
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
