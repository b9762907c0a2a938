package io.ghist.index;

import io.ghist.data.Absent;
import io.ghist.data.ColumnType;
import io.ghist.data.KeyConversion;
import io.ghist.data.KeyRange;
import io.ghist.data.MissingValue;
import io.ghist.data.ValueType;
import io.ghist.support.Internal;
import org.jspecify.annotations.Nullable;

/**
 * What is missing besides null and NaN, and what a sparse input's absent entries are.
 *
 * @param missing the missing value as it was given, which is how a category must be spelled
 * @param number that value, if it is a number, in the form that {@link MissingValue} gives it
 */
@Internal
public record Blanks(@Nullable String missing, @Nullable Number number, Absent absent) {
  /** Reads a missing value that may be a number or any other text. */
  public static Blanks parse(@Nullable String missing, Absent absent) {
    try {
      return new Blanks(missing, missing == null ? null : MissingValue.parse(missing), absent);
    } catch (IllegalArgumentException _) {
      return new Blanks(missing, null, absent);
    }
  }

  /** Returns the keys of a column that are the missing number to a feature of some type. */
  public KeyRange keys(ColumnType column, ValueType feature) {
    return number == null ? KeyRange.EMPTY : KeyConversion.equalTo(column, feature, number);
  }

  /** Returns the missing value if it is no number. */
  public @Nullable String text() {
    return number == null ? missing : null;
  }
}
