package io.ghist.data;

import io.ghist.support.Internal;
import java.util.Locale;

/** How a column stores its values. All are little-endian, as in Arrow. */
public enum ColumnType {
  /** Signed bytes. */
  INT8(1, ValueType.INT64, Byte.MIN_VALUE, Byte.MAX_VALUE),
  /** Signed 16-bit integers. */
  INT16(2, ValueType.INT64, Short.MIN_VALUE, Short.MAX_VALUE),
  /** Signed 32-bit integers. */
  INT32(4, ValueType.INT64, Integer.MIN_VALUE, Integer.MAX_VALUE),
  /** Signed 64-bit integers. */
  INT64(8, ValueType.INT64, Long.MIN_VALUE, Long.MAX_VALUE),
  /** Unsigned bytes. */
  UINT8(1, ValueType.INT64, 0, 0xFF),
  /** Unsigned 16-bit integers. */
  UINT16(2, ValueType.INT64, 0, 0xFFFF),
  /** Unsigned 32-bit integers. */
  UINT32(4, ValueType.INT64, 0, 0xFFFF_FFFFL),
  /** Unsigned 64-bit integers. */
  UINT64(8, ValueType.UINT64, Long.MIN_VALUE, Long.MAX_VALUE),
  /** IEEE half-precision floats. */
  FLOAT16(2, ValueType.FLOAT32, -0x7F80_0000, 0x7F80_0000),
  /** IEEE single-precision floats. */
  FLOAT32(4, ValueType.FLOAT32, -0x7F80_0000, 0x7F80_0000),
  /** IEEE double-precision floats. */
  FLOAT64(8, ValueType.FLOAT64, -0x7FF0_0000_0000_0000L, 0x7FF0_0000_0000_0000L);

  private final int bytes;
  private final ValueType valueType;
  private final long minKey;
  private final long maxKey;

  ColumnType(int bytes, ValueType valueType, long minKey, long maxKey) {
    this.bytes = bytes;
    this.valueType = valueType;
    this.minKey = minKey;
    this.maxKey = maxKey;
  }

  /** Returns the size of one value. */
  public int bytes() {
    return bytes;
  }

  /** Returns the type that these values widen to. */
  public ValueType valueType() {
    return valueType;
  }

  /** Returns the keys that values of this type can have. Only NaNs lie outside them. */
  @Internal
  public KeyRange keys() {
    return new KeyRange(minKey, maxKey);
  }

  /** Returns whether the keys need more than an {@code int}. */
  @Internal
  public boolean hasWideKeys() {
    return maxKey > Integer.MAX_VALUE;
  }

  /** Returns the name that files and messages use, such as "uint8". */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
