package io.ghist.index;

import io.ghist.data.ColumnType;
import io.ghist.data.KeyConversion;
import io.ghist.data.KeyRange;
import io.ghist.data.Unit;
import io.ghist.data.ValueType;
import io.ghist.support.Internal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * One feature's bins: strictly increasing cuts, or categories. The bin of a number x is the number
 * of cuts that are at most x, so bin b holds {@code cut(b - 1) <= x < cut(b)}. Immutable.
 */
public final class FeatureCuts {
  /** The name of a categorical feature's type. */
  @Internal public static final String CATEGORICAL = "categorical";

  private static final long[] NO_KEYS = {};

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Converted(ColumnType column, Unit unit, long[] keys) {}

  private final String name;
  private final ValueType type;
  private final Unit unit;
  private final long[] keys;
  private final @Nullable List<String> categories;
  private final boolean other;
  private final int bins;

  /** The last conversion, since batch after batch of one type asks for the same. */
  private volatile @Nullable Converted converted;

  /** Takes ownership of the cuts' keys. */
  @Internal
  public FeatureCuts(String name, ValueType type, Unit unit, long[] keys) {
    this(name, type, unit, keys, null, false);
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
    if (unit != Unit.NONE && type != ValueType.INT64) {
      throw new IllegalArgumentException("feature '" + name + "' has a unit, so it must be int64");
    }
  }

  /** Takes the category of each bin, and whether one more bin holds all others. */
  @Internal
  public FeatureCuts(String name, List<String> categories, boolean other) {
    this(name, ValueType.INT64, Unit.NONE, NO_KEYS, List.copyOf(categories), other);
    if (new HashSet<>(categories).size() < categories.size()) {
      throw new IllegalArgumentException("feature '" + name + "' has a category twice");
    }
  }

  private FeatureCuts(
      String name,
      ValueType type,
      Unit unit,
      long[] keys,
      @Nullable List<String> categories,
      boolean other) {
    this.name = name;
    this.type = type;
    this.unit = unit;
    this.keys = keys;
    this.categories = categories;
    this.other = other;
    bins = categories == null ? keys.length + 1 : Math.max(1, categories.size() + (other ? 1 : 0));
    if (bins > HistogramCuts.MAX_BINS) {
      throw new IllegalArgumentException(
          "feature '" + name + "' has more than " + HistogramCuts.MAX_BINS + " bins");
    }
  }

  /** Returns the same bins under another name. */
  @Internal
  public FeatureCuts named(String newName) {
    return new FeatureCuts(newName, type, unit, keys, categories, other);
  }

  /** Returns the name of the feature's column. */
  public String name() {
    return name;
  }

  /** Returns the type of the cuts. A categorical feature has none, and says int64. */
  public ValueType type() {
    return type;
  }

  /** Returns the name of the type as files have it: that of {@link #type}, or "categorical". */
  public String typeName() {
    return isCategorical() ? CATEGORICAL : type.toString();
  }

  /** Returns what one step of the cuts is. */
  public Unit unit() {
    return unit;
  }

  /** Returns the number of bins, which is at least 1. */
  public int bins() {
    return bins;
  }

  /** Returns whether the bins are categories. */
  public boolean isCategorical() {
    return categories != null;
  }

  /** Returns the category of each bin but {@link #otherBin}; none for a numeric feature. */
  public List<String> categories() {
    return categories == null ? List.of() : categories;
  }

  /** Returns the last bin, if it holds every category that has no bin of its own. */
  public OptionalInt otherBin() {
    return other ? OptionalInt.of(bins() - 1) : OptionalInt.empty();
  }

  /** Returns the exact cuts: Floats, Doubles, Longs or, for uint64, BigIntegers. */
  public List<Number> values() {
    return Arrays.stream(keys).mapToObj(type::value).toList();
  }

  /** Returns the cuts as doubles, which rounds integers beyond 2^53. */
  public double[] toDoubles() {
    return Arrays.stream(keys).mapToDouble(key -> type.value(key).doubleValue()).toArray();
  }

  /** Returns the cuts as keys of their own type, for the caller to read only. */
  @Internal
  public long[] keys() {
    return keys;
  }

  /**
   * Returns the cuts as keys of a column, for the caller to read only. In another type or unit than
   * the feature's some may be equal, and those above the column's largest value are left off.
   */
  @Internal
  public long[] keysFor(ColumnType column, Unit columnUnit) {
    boolean rescaled = columnUnit.nanoseconds() != unit.nanoseconds();
    if (!rescaled
        && column.valueType() == type
        && (column == type.widest() || holdsAll(column.keys()))) {
      return keys;
    }
    Converted known = converted;
    if (known == null || known.column != column || known.unit != columnUnit) {
      known = new Converted(column, columnUnit, convert(column, columnUnit, rescaled));
      converted = known;
    }
    return known.keys;
  }

  private long[] convert(ColumnType column, Unit columnUnit, boolean rescaled) {
    return Arrays.stream(keys)
        .mapToObj(
            key ->
                rescaled ? unit.firstAtLeast(BigInteger.valueOf(key), columnUnit) : type.value(key))
        .flatMapToLong(value -> KeyConversion.firstAtLeast(column, value).stream())
        .toArray();
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof FeatureCuts that
        && name.equals(that.name)
        && type == that.type
        && unit == that.unit
        && Arrays.equals(keys, that.keys)
        && Objects.equals(categories, that.categories)
        && other == that.other;
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, type, unit, Arrays.hashCode(keys), categories, other);
  }

  @Override
  public String toString() {
    return name + " (" + typeName() + ", " + bins() + " bins)";
  }

  private boolean holdsAll(KeyRange held) {
    return keys.length == 0 || (held.contains(keys[0]) && held.contains(keys[keys.length - 1]));
  }
}
