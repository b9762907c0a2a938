package io.ghist.format;

/** The endings of messages about a column of a text table. */
final class Advice {
  private Advice() {}

  /** Returns the two ways out that every column has. */
  static String otherwise(String column) {
    return "; or else give --categorical " + word(column) + " or --ignore " + word(column);
  }

  /** Returns a name or a value as one word of a command line. */
  static String word(String name) {
    return name.matches("[\\p{L}\\w.-]+") ? name : "'" + name.replaceAll("\\p{C}", "?") + "'";
  }
}
