package io.ghist.index;

import io.ghist.support.Internal;
import java.util.Locale;

/** The columns that an index keeps as they are, in the order of its file. */
@Internal
public enum Carried {
  LABEL,
  WEIGHT,
  GROUP;

  /** Returns the name that files and messages use, such as "label". */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
