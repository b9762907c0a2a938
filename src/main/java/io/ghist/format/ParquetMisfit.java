package io.ghist.format;

import io.ghist.support.GHistException;

/** Content that makes one column of a sound file unreadable. */
final class ParquetMisfit extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The problem says what the column has, and what to do. */
  ParquetMisfit(String column, String problem) {
    super("column '" + column + "' " + problem);
  }

  /** Takes a failure whose message names the column. */
  ParquetMisfit(GHistException cause) {
    super(cause.getMessage(), cause);
  }
}
