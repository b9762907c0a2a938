package io.ghist.data;

import io.ghist.support.Internal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the number that stands for "missing", giving equal numbers one form. */
@Internal
public final class MissingValue {
  private MissingValue() {}

  /** As {@link #parse}, for a number. */
  public static @Nullable Number of(Number value) {
    boolean binary = value instanceof Float || value instanceof Double;
    // The shortest decimal form of a large float is another whole number than the float.
    boolean whole = binary && value.doubleValue() % 1 == 0;
    return parse(whole ? new BigDecimal(value.doubleValue()).toString() : value.toString());
  }

  /**
   * Returns a BigInteger for a whole number that an integer column could hold, null for NaN, which
   * is missing anyway, and a Double otherwise.
   *
   * @throws IllegalArgumentException if the text is no number
   */
  public static @Nullable Number parse(String text) {
    String number = text.strip().toLowerCase(Locale.ROOT);
    if (number.equals("nan")) {
      return null;
    }
    if (number.matches("[+-]?inf(inity)?")) {
      return number.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    BigDecimal exact;
    try {
      exact = new BigDecimal(number);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "the missing value must be a number, not '" + text + "'", e);
    }
    double rounded = exact.doubleValue();
    if (rounded == 0) {
      return BigInteger.ZERO;
    }
    if (rounded == Math.rint(rounded) && Math.abs(rounded) <= 0x1p64) {
      return exact.setScale(0, RoundingMode.HALF_EVEN).toBigInteger();
    }
    return rounded;
  }
}
