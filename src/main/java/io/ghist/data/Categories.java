package io.ghist.data;

import java.util.Comparator;
import java.util.List;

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
  public static final Comparator<String> UTF_8_ORDER = Categories::compare;

  /** Copies the texts. */
  public Categories {
    texts = List.copyOf(texts);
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
