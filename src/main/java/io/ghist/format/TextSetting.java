package io.ghist.format;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The options that settle how an ambiguous CSV file is read. A clean file needs none. */
public enum TextSetting {
  /** What separates the fields of a row. */
  DELIMITER(
      "delimiter",
      "CHAR",
      "What separates fields: a character, comma, semicolon, tab, pipe, space or none"),
  /** The decimal mark. The other mark may then group thousands. */
  DECIMAL("decimal", "point|comma", "The decimal mark; the other one may group thousands"),
  /** Whether the first row holds the names of the columns. */
  HEADER("header", "yes|no", "Whether the first row names the columns"),
  /** How many lines stand above the table. */
  SKIP("skip", "N", "Pass over the first N lines of each file"),
  /** The order of day, month and year in a date such as 01/02/03. */
  DATE_ORDER("date-order", "dmy|mdy|ymd", "The order of day, month and year in 01/02/03"),
  /** Whether a row of only delimiters is padding, or a row in which every cell is missing. */
  EMPTY_ROWS("empty-rows", "skip|keep", "What becomes of rows of only delimiters");

  /** The delimiter of a file with one column, which no line holds. */
  static final char NO_DELIMITER = '\n';

  private static final Map<String, Character> DELIMITERS =
      Map.of(
          "comma", ',',
          "semicolon", ';',
          "tab", '\t',
          "\\t", '\t',
          "pipe", '|',
          "space", ' ',
          "none", NO_DELIMITER);

  private final String optionName;
  private final String argument;
  private final String description;

  TextSetting(String optionName, String argument, String description) {
    this.optionName = optionName;
    this.argument = argument;
    this.description = description;
  }

  /** Returns the command's option without its dashes, which is the key among the settings. */
  public String optionName() {
    return optionName;
  }

  /** Returns what help shows in the place of the value. */
  public String argument() {
    return argument;
  }

  /** Returns one line of help. */
  public String description() {
    return description;
  }

  /**
   * Checks a value.
   *
   * @throws IllegalArgumentException with the allowed values, if this is none of them
   */
  public void check(String value) {
    switch (this) {
      case DELIMITER ->
          require(
              DELIMITERS.containsKey(value) || canDelimit(value),
              "comma, semicolon, tab, pipe, space, none, or an ASCII sign that numbers lack",
              value);
      case SKIP -> require(value.matches("\\d{1,9}"), "a number of lines, from 0", value);
      default ->
          require(
              List.of(argument.split("\\|")).contains(value), argument.replace("|", " or "), value);
    }
  }

  /** Returns the checked value of this setting, if it has one. */
  @Nullable String in(ReadOptions options) {
    String value = options.settings().get(optionName);
    if (value != null) {
      check(value);
    }
    return value;
  }

  /** Returns whether a text is one ASCII character that is no quote and no part of a number. */
  static boolean canDelimit(String sign) {
    return sign.matches("[\\x01-\\x7f&&[^\\p{Alnum}\"\r\n.+-]]");
  }

  /** Returns the character that a value of {@link #DELIMITER} stands for. */
  static char delimiter(String value) {
    return DELIMITERS.getOrDefault(value, value.charAt(0));
  }

  private void require(boolean valid, String allowed, String value) {
    if (!valid) {
      throw new IllegalArgumentException(
          optionName + " must be " + allowed + ", not '" + value + "'");
    }
  }
}
