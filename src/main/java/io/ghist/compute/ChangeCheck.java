package io.ghist.compute;

import io.ghist.data.SparseMatrix;
import io.ghist.support.GHistException;
import java.util.function.IntFunction;

/**
 * Keeps the {@link Fingerprint} that each part of an input had in its first pass, and holds later
 * passes to it. Different threads may report different parts.
 */
public final class ChangeCheck {
  private final long[] first;
  private final boolean[] seen;
  private final IntFunction<GHistException> failure;

  private ChangeCheck(int parts, IntFunction<GHistException> failure) {
    first = new long[parts];
    seen = new boolean[parts];
    this.failure = failure;
  }

  /** Returns a check whose parts are the features. */
  public static ChangeCheck ofFeatures(Input input) {
    return new ChangeCheck(input.count(), feature -> changed(input.name(feature)));
  }

  /** Returns a check of so many parts of a matrix. */
  public static ChangeCheck ofParts(SparseMatrix matrix, int parts) {
    return new ChangeCheck(parts, _ -> changed(matrix));
  }

  /** Returns the error for a column that is not what it was. */
  public static GHistException changed(String column) {
    return new GHistException("column '" + column + "' changed while it was being read");
  }

  /** Returns the error for a matrix that is not what it was. */
  public static GHistException changed(SparseMatrix matrix) {
    return new GHistException(matrix.naming().source() + " changed while it was being read");
  }

  /** Returns whether a pass over a part has been reported. */
  public boolean hasSeen(int part) {
    return seen[part];
  }

  /** Takes what a whole pass over a part found, and throws if the first found something else. */
  public void report(int part, long fingerprint) {
    if (seen[part] && first[part] != fingerprint) {
      throw failure.apply(part);
    }
    first[part] = fingerprint;
    seen[part] = true;
  }
}
