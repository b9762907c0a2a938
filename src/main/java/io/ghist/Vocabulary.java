package io.ghist;

import io.ghist.compute.Input;
import io.ghist.data.Categories;
import io.ghist.data.Meaning;
import io.ghist.data.Unit;
import io.ghist.data.ValueType;
import io.ghist.quantile.Found;
import io.ghist.support.GHistException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The values of a categorical feature's column.
 *
 * @param keys their keys, ascending
 * @param texts the category that each is
 */
record Vocabulary(long[] keys, List<String> texts) {
  /** Returns a column's whole dictionary, which takes no pass over it. */
  static Vocabulary of(Categories dictionary) {
    return new Vocabulary(
        LongStream.range(0, dictionary.texts().size()).toArray(), dictionary.texts());
  }

  /** Returns the values that a search found in a column. */
  static Vocabulary of(Found found, Input input, int feature) {
    return of(found.starts(), found, input, feature);
  }

  /**
   * The same with the value of an absent entry, whether or not these rows have one. Its bin is part
   * of a sparse index's form, which should follow from saved cuts alone.
   */
  static Vocabulary withAbsent(Found found, Input input, int feature) {
    LongStream absent =
        input.absentIsZero(feature) ? LongStream.of(input.zeroKey(feature)) : LongStream.empty();
    long[] keys =
        LongStream.concat(Arrays.stream(found.starts()), absent).sorted().distinct().toArray();
    return of(keys, found, input, feature);
  }

  private static Vocabulary of(long[] keys, Found found, Input input, int feature) {
    if (found.binWeights().length > Categories.MAX_DISTINCT) {
      throw new GHistException(
          "column '%s' has more than %d distinct values, too many to be categories; leave it out with --ignore"
              .formatted(input.name(feature), Categories.MAX_DISTINCT));
    }
    Meaning meaning = input.meaning(feature);
    ValueType type = input.type(feature).valueType();
    return new Vocabulary(
        keys,
        Arrays.stream(keys)
            .mapToObj(key -> text(input.name(feature), meaning, type.value(key)))
            .toList());
  }

  private static String text(String column, Meaning meaning, Number value) {
    if (meaning instanceof Categories dictionary) {
      return dictionary.text(column, value.longValue());
    }
    if (value instanceof Long whole) {
      // A date and its midnight are one category.
      return ((Unit) meaning).format(whole).replaceFirst("T00:00$", "");
    }
    return Categories.textOf(value);
  }
}
