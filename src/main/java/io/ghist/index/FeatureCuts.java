package io.ghist.index;

import io.ghist.data.ColumnType;
import io.ghist.data.KeyConversion;
import io.ghist.data.KeyRange;
import io.ghist.data.ValueType;
import io.ghist.support.Internal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One feature's strictly increasing cuts. The bin of x is the number of cuts that are at most x, so
 * bin b holds {@code cut(b - 1) <= x < cut(b)}. Immutable.
 */
public final class FeatureCuts {
  private final String name;
  private final ValueType type;
  private final long[] keys;

  /** Takes ownership of the cuts' keys. */
  @Internal
  public FeatureCuts(String name, ValueType type, long[] keys) {
    if (keys.length >= HistogramCuts.MAX_BINS) {
      throw new IllegalArgumentException(
          "feature '" + name + "' has more than " + HistogramCuts.MAX_BINS + " bins");
    }
    boolean increasing = true;
    for (int i = 1; i < keys.length; i++) {
      increasing &= keys[i - 1] < keys[i];
    }
    KeyRange numbers = type.widest().keys();
    if (!increasing
        || (keys.length > 0
            && !(numbers.contains(keys[0]) && numbers.contains(keys[keys.length - 1])))) {
      throw new IllegalArgumentException(
          "the cuts of feature '" + name + "' are not strictly increasing " + type + " numbers");
    }
    this.name = name;
    this.type = type;
    this.keys = keys;
  }

  /** Returns the name of the feature's column. */
  public String name() {
    return name;
  }

  /** Returns the type of the cuts. */
  public ValueType type() {
    return type;
  }

  /** Returns the number of bins, one more than the number of cuts. */
  public int bins() {
    return keys.length + 1;
  }

  /** Returns the exact cuts: Floats, Doubles, Longs or, for uint64, BigIntegers. */
  public List<Number> values() {
    return Arrays.stream(keys).mapToObj(type::value).toList();
  }

  /** Returns the cuts as doubles, which rounds integers beyond 2^53. */
  public double[] toDoubles() {
    return Arrays.stream(keys).mapToDouble(key -> type.value(key).doubleValue()).toArray();
  }

  /**
   * Returns the cuts as keys of a column, for the caller to read only. In another type than the
   * feature's some may be equal, and those above the column's largest value are left off.
   */
  @Internal
  public long[] keysFor(ColumnType column) {
    if (column == type.widest()) {
      return keys;
    }
    KeyRange held = column.keys();
    if (column.valueType() == type
        && (keys.length == 0 || (held.contains(keys[0]) && held.contains(keys[keys.length - 1])))) {
      return keys;
    }
    return Arrays.stream(keys)
        .flatMap(key -> KeyConversion.firstAtLeast(column, type.value(key)).stream())
        .toArray();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FeatureCuts that
        && name.equals(that.name)
        && type == that.type
        && Arrays.equals(keys, that.keys);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, type, Arrays.hashCode(keys));
  }

  @Override
  public String toString() {
    return name + " (" + type + ", " + bins() + " bins)";
  }
}
