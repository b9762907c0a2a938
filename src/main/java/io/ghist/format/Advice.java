package io.ghist.format;

/** The endings of messages about a column of a text table. */
enum Advice {
  FOR_NEW_CUTS,
  /** Saved cuts have settled what is missing, what is a category and what is a feature. */
  FOR_SAVED_CUTS;

  /** Returns what to do about a text that may mean missing. */
  String ifMissing(String text) {
    return (this == FOR_NEW_CUTS ? "give --missing " + word(text) : "leave the cell empty")
        + " if it means missing";
  }

  /** Returns the ways out that every column has. */
  String otherwise(String column) {
    return this == FOR_NEW_CUTS
        ? "; or else give --categorical " + word(column) + " or --ignore " + word(column)
        : "";
  }

  /** Returns a name or a value as one word of a command line. */
  static String word(String name) {
    return name.matches("[\\p{L}\\w.-]+") ? name : "'" + name.replaceAll("\\p{C}", "?") + "'";
  }
}
