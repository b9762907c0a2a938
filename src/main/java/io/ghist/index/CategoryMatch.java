package io.ghist.index;

import io.ghist.data.Categories;
import io.ghist.data.Meaning;
import io.ghist.data.ValueType;
import io.ghist.support.Internal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the bin of a category in a column that need not have the type that the feature's had. The
 * same text is the same category. Failing that, so is the same number, if only one category is it.
 */
@Internal
public final class CategoryMatch {
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d{1,40}\\.?\\d{0,40}|\\.\\d{1,40})([eE][-+]?\\d{1,3})?");
  private static final Pattern PADDED = Pattern.compile("[-+]?0\\d.*");

  /** Stands for a number that several categories spell. */
  private static final int AMBIGUOUS = -1;

  private final Map<String, Integer> byText = new HashMap<>();
  private final Map<BigDecimal, Integer> byNumber = new TreeMap<>();
  private final Map<Float, Integer> byFloat = new HashMap<>();
  private final boolean textColumn;
  private final boolean float32Column;

  /** Whether every category reads as one from a column of numbers or booleans does. */
  private boolean fromNumbers = true;

  public CategoryMatch(FeatureCuts feature, Meaning column, ValueType type) {
    textColumn = column instanceof Categories;
    float32Column = type == ValueType.FLOAT32;
    for (String text : feature.categories()) {
      int bin = byText.size();
      byText.put(text, bin);
      BigDecimal number = number(text);
      fromNumbers &= number != null && isAsWritten(text);
      if (number != null) {
        byNumber.merge(number, bin, (_, _) -> AMBIGUOUS);
        byFloat.merge(number.floatValue(), bin, (_, _) -> AMBIGUOUS);
      }
    }
  }

  /** Returns the category's own bin, if it has one. */
  public OptionalInt bin(String text) {
    int bin = byText.getOrDefault(text, AMBIGUOUS);
    // Among texts a spelling may be meant, as in the codes 007 and 7.
    boolean asNumber =
        bin == AMBIGUOUS && (!textColumn || (fromNumbers && !PADDED.matcher(text).matches()));
    BigDecimal number = asNumber ? number(text) : null;
    if (number != null) {
      // A float32 and a float64 compare as float32, as they do against cuts.
      boolean narrow =
          !text.matches("[-+]?\\d+")
              && (float32Column || number.floatValue() == number.doubleValue());
      bin =
          byNumber.getOrDefault(
              number, narrow ? byFloat.getOrDefault(number.floatValue(), AMBIGUOUS) : AMBIGUOUS);
    }
    return bin == AMBIGUOUS ? OptionalInt.empty() : OptionalInt.of(bin);
  }

  /**
   * Returns which text is the missing value, or -1. pandas writes -999 as "-999.0" in a column with
   * gaps, so a whole number also matches that.
   */
  public static int positionOfMissing(List<String> texts, Blanks blanks) {
    String missing = blanks.missing();
    int exact = missing == null ? -1 : texts.indexOf(missing);
    return exact < 0 && blanks.number() instanceof BigInteger
        ? texts.indexOf(missing + ".0")
        : exact;
  }

  /** Returns whether a category is spelled as those from numbers and booleans are. */
  public static boolean isAsWritten(String text) {
    return text.matches("true|false|-?[1-9]\\d*")
        || (NUMBER.matcher(text).matches() && text.equals(Categories.textOf(Double.valueOf(text))));
  }

  private static @Nullable BigDecimal number(String text) {
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return text.equalsIgnoreCase("true") ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    return NUMBER.matcher(text).matches() ? new BigDecimal(text) : null;
  }
}
