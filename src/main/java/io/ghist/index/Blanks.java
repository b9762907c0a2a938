package io.ghist.index;

import io.ghist.data.Absent;
import io.ghist.data.MissingValue;
import io.ghist.support.Internal;
import org.jspecify.annotations.Nullable;

/**
 * What is missing besides null and NaN, and what a sparse input's absent entries are.
 *
 * @param number a missing number, in the form that {@link MissingValue} gives it
 * @param text a missing text that is no number
 */
@Internal
public record Blanks(@Nullable Number number, @Nullable String text, Absent absent) {
  /** Reads a missing value that may be a number or any other text. */
  public static Blanks parse(@Nullable String missing, Absent absent) {
    try {
      return new Blanks(missing == null ? null : MissingValue.parse(missing), null, absent);
    } catch (IllegalArgumentException _) {
      return new Blanks(null, missing, absent);
    }
  }

  /** Returns what {@link #parse} reads, which is also the category that is missing. */
  public @Nullable String missing() {
    return number != null ? number.toString() : text;
  }
}
