package io.ghist.data;

import io.ghist.support.Internal;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;

/**
 * The type in which a feature's values are compared.
 *
 * <p>Each value has a <em>key</em>: a signed integer that orders as the value does, so that back
 * ends count and search integers only. A float's key is the bits of its magnitude, negated if it is
 * negative. That makes -0.0 equal 0.0, keeps denormals apart, leaves NaNs beyond the infinities,
 * and keeps the low bits of round numbers zero.
 */
public enum ValueType {
  /** 32-bit floats, and 16-bit floats widened. */
  FLOAT32,
  /** 64-bit floats. */
  FLOAT64,
  /** Every integer type but uint64. */
  INT64,
  /** Unsigned 64-bit integers. */
  UINT64;

  /** Reads what {@link #toString} writes. */
  @Internal
  public static ValueType parse(String name) {
    for (ValueType type : values()) {
      if (type.toString().equals(name)) {
        return type;
      }
    }
    throw new IllegalArgumentException("the type '" + name + "' is none of " + List.of(values()));
  }

  /** Returns whether the values are floating-point numbers. */
  public boolean isFloat() {
    return this == FLOAT32 || this == FLOAT64;
  }

  /** Returns the key of the float with the given bits. */
  @Internal
  public static int floatKey(int bits) {
    int sign = bits >> 31;
    return ((bits & Integer.MAX_VALUE) ^ sign) - sign;
  }

  /** Returns the key of the double with the given bits. */
  @Internal
  public static long doubleKey(long bits) {
    long sign = bits >> 63;
    return ((bits & Long.MAX_VALUE) ^ sign) - sign;
  }

  /** Returns the key of a value, which is rounded if this is a float type and must fit if not. */
  @Internal
  public long key(Number value) {
    return switch (this) {
      case FLOAT32 -> floatKey(Float.floatToRawIntBits(value.floatValue()));
      case FLOAT64 -> doubleKey(Double.doubleToRawLongBits(value.doubleValue()));
      case INT64 -> value.longValue();
      case UINT64 -> value.longValue() ^ Long.MIN_VALUE;
    };
  }

  /** Returns the value of a key: a Float, Double, Long or BigInteger, in the order of the types. */
  @Internal
  public Number value(long key) {
    return switch (this) {
      case FLOAT32 -> Float.intBitsToFloat((int) (key < 0 ? -key | Integer.MIN_VALUE : key));
      case FLOAT64 -> Double.longBitsToDouble(key < 0 ? -key | Long.MIN_VALUE : key);
      case INT64 -> Long.valueOf(key);
      case UINT64 -> BigInteger.valueOf(key).subtract(BigInteger.valueOf(Long.MIN_VALUE));
    };
  }

  /** Returns the column type that holds every value of this type. */
  public ColumnType widest() {
    return switch (this) {
      case FLOAT32 -> ColumnType.FLOAT32;
      case FLOAT64 -> ColumnType.FLOAT64;
      case INT64 -> ColumnType.INT64;
      case UINT64 -> ColumnType.UINT64;
    };
  }

  /** Returns the name that files and messages use, such as "float32". */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
