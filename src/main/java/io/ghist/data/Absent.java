package io.ghist.data;

import java.util.Locale;

/** What a cell is for which sparse input has no entry. */
public enum Absent {
  /** It is 0, as LIBSVM, Spark and Smile mean it. */
  ZERO,
  /** It is missing, as in XGBoost. */
  MISSING;

  /** Reads what {@link #toString} writes. */
  public static Absent parse(String name) {
    for (Absent absent : values()) {
      if (absent.toString().equalsIgnoreCase(name)) {
        return absent;
      }
    }
    throw new IllegalArgumentException("an absent entry is zero or missing, not '" + name + "'");
  }

  /** Returns the name that files and messages use: "zero" or "missing". */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
