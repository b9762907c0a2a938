package io.ghist.index;

import static io.ghist.index.GHistIndexMatrix.MISSING;
import static java.util.Objects.requireNonNull;

import io.ghist.data.Categories;
import io.ghist.data.KeyRange;
import io.ghist.data.Meaning;
import io.ghist.data.Unit;
import io.ghist.data.ValueType;
import io.ghist.support.GHistException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Bins single values. Each gets the local bin that it would have in a column of its Java type, or
 * {@link GHistIndexMatrix#MISSING} if it is null, NaN or the cuts' missing value. A category
 * without a bin goes to the bin for others if there is one, and is missing if not. A date or a time
 * is a number of steps of its feature's {@link FeatureCuts#unit}.
 *
 * <p>Immutable and thread-safe. Binning a primitive for a numeric feature allocates nothing, once
 * that feature has met the type.
 */
public final class ValueBinner {
  private static final Meaning TEXT = new Categories(List.of(), false);

  /** A feature as a column of one type sees it: cuts as its keys, or else categories. */
  private record Search(KeyRange missing, long[] keys, @Nullable CategoryMatch categories) {}

  private final HistogramCuts cuts;

  /**
   * By type, then by feature. They are made on first use, since most features only ever meet one
   * type. Threads that race make equal ones, whose fields are final, so no lock is needed.
   */
  private final Map<ValueType, @Nullable Search[]> searches = new EnumMap<>(ValueType.class);

  private final AtomicReferenceArray<@Nullable CategoryMatch> textMatches;

  /** Creates a binner for some cuts. */
  public ValueBinner(HistogramCuts cuts) {
    this.cuts = cuts;
    for (ValueType type : ValueType.values()) {
      searches.put(type, new Search[cuts.features().size()]);
    }
    textMatches = new AtomicReferenceArray<>(cuts.features().size());
  }

  /** Returns the bin of a float64. */
  public int bin(int feature, double value) {
    return Double.isNaN(value)
        ? MISSING
        : binKey(
            feature, ValueType.FLOAT64, ValueType.doubleKey(Double.doubleToRawLongBits(value)));
  }

  /** Returns the bin of a float32. */
  public int bin(int feature, float value) {
    return Float.isNaN(value)
        ? MISSING
        : binKey(feature, ValueType.FLOAT32, ValueType.floatKey(Float.floatToRawIntBits(value)));
  }

  /** Returns the bin of an integer. */
  public int bin(int feature, long value) {
    return binKey(feature, ValueType.INT64, value);
  }

  /** Returns the bin of a boolean, which among numbers is 0 or 1. */
  public int bin(int feature, boolean value) {
    long key = value ? 1 : 0;
    Search search = search(feature, ValueType.INT64);
    return search.categories == null || search.missing.contains(key)
        ? bin(feature, key)
        : category(feature, search.categories, Unit.BOOLEAN.format(key));
  }

  /**
   * Returns the bin of a text.
   *
   * @throws GHistException if the feature is numeric and the text is not missing
   */
  public int bin(int feature, @Nullable String value) {
    FeatureCuts own = cuts.feature(feature);
    if (value == null || CategoryMatch.positionOfMissing(List.of(value), cuts.blanks()) == 0) {
      return MISSING;
    }
    if (!own.isCategorical()) {
      throw new GHistException(
          "feature '%s' takes numbers, not the text '%s'".formatted(own.name(), value));
    }
    CategoryMatch match = textMatches.get(feature);
    if (match == null) {
      match = new CategoryMatch(own, TEXT, ValueType.INT64);
      textMatches.set(feature, match);
    }
    return category(feature, match, value);
  }

  /**
   * Returns the bins of a row of numbers, texts, booleans and nulls, in the order of the features.
   *
   * @throws GHistException if the row has another length, or a value that its feature cannot take
   */
  public int[] bins(@Nullable Object... row) {
    int[] bins = newRow(row.length);
    for (int feature = 0; feature < bins.length; feature++) {
      bins[feature] = binObject(feature, row[feature]);
    }
    return bins;
  }

  /** As {@link #bins(Object...)}, for a row of float64s. */
  public int[] bins(double[] row) {
    int[] bins = newRow(row.length);
    for (int feature = 0; feature < bins.length; feature++) {
      bins[feature] = bin(feature, row[feature]);
    }
    return bins;
  }

  private int[] newRow(int length) {
    if (length != cuts.features().size()) {
      throw new GHistException(
          "a row needs a value for each of the %d features, but has %d"
              .formatted(cuts.features().size(), length));
    }
    return new int[length];
  }

  private int binObject(int feature, @Nullable Object value) {
    return switch (value) {
      case null -> MISSING;
      case Double _, BigDecimal _ -> bin(feature, ((Number) value).doubleValue());
      case Float number -> bin(feature, number.floatValue());
      case Long _, Integer _, Short _, Byte _ -> bin(feature, ((Number) value).longValue());
      case BigInteger whole when whole.bitLength() < Long.SIZE -> bin(feature, whole.longValue());
      case BigInteger whole when whole.bitLength() == Long.SIZE && whole.signum() > 0 ->
          binKey(feature, ValueType.UINT64, ValueType.UINT64.key(whole));
      case Boolean truth -> bin(feature, truth.booleanValue());
      case CharSequence _, Character _ -> bin(feature, value.toString());
      default ->
          throw new GHistException(
              "feature '%s' cannot take a %s; give a number of up to 64 bits, a text, a boolean or null"
                  .formatted(cuts.feature(feature).name(), value.getClass().getSimpleName()));
    };
  }

  private int binKey(int feature, ValueType type, long key) {
    Search search = search(feature, type);
    if (search.missing.contains(key)) {
      return MISSING;
    }
    if (search.categories != null) {
      return category(feature, search.categories, Categories.textOf(type.value(key)));
    }
    // Cuts may collide in another type, and Arrays.binarySearch would find any one of them. Without
    // a branch, the searches of a row's values overlap.
    long[] keys = search.keys;
    int last = -1;
    for (int left = keys.length + 1, half = left >> 1; half > 0; left -= half, half = left >> 1) {
      long cut = keys[last + half];
      long below = ((key - cut) ^ ((key ^ cut) & ((key - cut) ^ key))) >> 63;
      last += half & ~(int) below;
    }
    return last + 1;
  }

  private int category(int feature, CategoryMatch match, String text) {
    return match.bin(text).orElse(cuts.feature(feature).otherBin().orElse(MISSING));
  }

  private Search search(int feature, ValueType type) {
    @Nullable Search[] known = requireNonNull(searches.get(type));
    Search search = known[feature];
    if (search == null) {
      FeatureCuts own = cuts.feature(feature);
      search =
          new Search(
              cuts.blanks().keys(type.widest(), own.isCategorical() ? type : own.type()),
              own.keysFor(type.widest(), own.unit()),
              own.isCategorical() ? new CategoryMatch(own, Unit.NONE, type) : null);
      known[feature] = search;
    }
    return search;
  }
}
