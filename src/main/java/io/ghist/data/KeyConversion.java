package io.ghist.data;

import io.ghist.support.Internal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.OptionalLong;

/**
 * Places a number of one type among the keys of another. Cuts are moved to the column's keys,
 * rather than every value to the feature's type, so back ends never convert.
 *
 * <p>A float32 and a float64 compare as float32, since {@code 0.7f < 0.7} would otherwise move a
 * whole tie down a bin. An integer compares exactly with anything.
 */
@Internal
public final class KeyConversion {
  private KeyConversion() {}

  /** Returns the least key of {@code column} that is at least {@code value}, if there is one. */
  public static OptionalLong firstAtLeast(ColumnType column, Number value) {
    ValueType type = column.valueType();
    if (type.isFloat()) {
      return OptionalLong.of(firstFloatAtLeast(type, value));
    }
    KeyRange keys = column.keys();
    if (Double.isInfinite(value.doubleValue())) {
      return value.doubleValue() < 0 ? OptionalLong.of(keys.low()) : OptionalLong.empty();
    }
    BigDecimal ceiling = exact(value).setScale(0, RoundingMode.CEILING);
    if (ceiling.compareTo(exact(type.value(keys.high()))) > 0) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(type.key(ceiling.max(exact(type.value(keys.low())))));
  }

  /** Returns the keys of {@code column} that a feature of type {@code feature} takes as value. */
  public static KeyRange equalTo(ColumnType column, ValueType feature, Number value) {
    ValueType type = column.valueType();
    if (!type.isFloat()) {
      OptionalLong key = firstAtLeast(column, value);
      boolean held =
          key.isPresent()
              && Double.isFinite(value.doubleValue())
              && exact(type.value(key.getAsLong())).compareTo(exact(value)) == 0;
      return held ? new KeyRange(key.getAsLong(), key.getAsLong()) : KeyRange.EMPTY;
    }
    if (type == ValueType.FLOAT64 && feature != ValueType.FLOAT32) {
      return new KeyRange(type.key(value), type.key(value));
    }
    float narrow = value.floatValue();
    if ((Float.isInfinite(narrow) || narrow == 0) && narrow != value.doubleValue()) {
      return KeyRange.EMPTY; // Too large or too small for a float32 to stand for it.
    }
    long high =
        narrow == Float.POSITIVE_INFINITY
            ? column.keys().high()
            : firstFloatAtLeast(type, Math.nextUp(narrow)) - 1;
    return new KeyRange(firstFloatAtLeast(type, narrow), high);
  }

  private static long firstFloatAtLeast(ValueType type, Number value) {
    if (value instanceof Float narrow && type == ValueType.FLOAT64) {
      return type.key(firstDoubleRoundingTo(narrow));
    }
    long nearest = type.key(value);
    boolean roundedDown = !isFloat(value) && exact(type.value(nearest)).compareTo(exact(value)) < 0;
    return roundedDown ? nearest + 1 : nearest;
  }

  private static double firstDoubleRoundingTo(float value) {
    if (value == Float.NEGATIVE_INFINITY) {
      return value;
    }
    // Rounding treats an infinity as the power of two after the largest float.
    double middle = (Math.max(Math.nextDown(value), -0x1p128) + Math.min(value, 0x1p128)) / 2;
    return (float) middle < value ? Math.nextUp(middle) : middle;
  }

  private static boolean isFloat(Number value) {
    return value instanceof Float || value instanceof Double;
  }

  private static BigDecimal exact(Number value) {
    if (value instanceof BigInteger integer) {
      return new BigDecimal(integer);
    }
    return isFloat(value) ? new BigDecimal(value.doubleValue()) : new BigDecimal(value.longValue());
  }
}
