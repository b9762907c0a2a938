package io.ghist.format;

import io.ghist.support.GHistException;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Hardwood, which is an optional dependency. */
final class ParquetLibrary {
  /** Held here, since a logger that is collected forgets its level. */
  private static final Logger LOG = Logger.getLogger("dev.hardwood");

  static {
    if (LOG.getLevel() == null) {
      LOG.setLevel(Level.OFF);
    }
  }

  private ParquetLibrary() {}

  /** Call this before touching a class that uses the library. */
  static void require(String work) {
    try {
      Class.forName("dev.hardwood.Hardwood", false, ParquetLibrary.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new GHistException(
          work + " needs the Parquet library; add dev.hardwood:hardwood-core to the class path", e);
    }
  }
}
