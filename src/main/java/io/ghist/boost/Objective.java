package io.ghist.boost;

import java.util.Locale;

/** What a model predicts. */
public enum Objective {
  /** A number, under squared loss. */
  REGRESSION,
  /** A class, under logistic loss if there are two and softmax loss if there are more. */
  CLASSIFICATION;

  /** Reads what {@link #toString} writes. */
  public static Objective parse(String text) {
    for (Objective objective : values()) {
      if (objective.toString().equalsIgnoreCase(text)) {
        return objective;
      }
    }
    throw new IllegalArgumentException(
        "the objective must be regression or classification, not '" + text + "'");
  }

  /** Returns the name that options and messages use, such as "regression". */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
