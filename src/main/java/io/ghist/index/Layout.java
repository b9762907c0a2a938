package io.ghist.index;

import java.util.Locale;

/** How an index arranges its bins. */
public enum Layout {
  /** One local bin per cell, row by row. A missing cell has all bits set. */
  DENSE;

  /** Returns the name that files and messages use, such as "dense". */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
