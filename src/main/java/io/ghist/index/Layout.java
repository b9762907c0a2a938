package io.ghist.index;

import java.util.Locale;

/** How an index arranges its bins. */
public enum Layout {
  /** One local bin per cell, row by row. A missing cell has all bits set. */
  DENSE,

  /**
   * Row pointers, and global bins that ascend within each row. A cell with no entry is in its
   * feature's {@link BinnedIndex#unstoredBin}. That bin is never stored for its own sake, so an
   * entry that holds it marks a missing cell.
   */
  SPARSE;

  /** Returns the name that files and messages use, such as "dense". */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
