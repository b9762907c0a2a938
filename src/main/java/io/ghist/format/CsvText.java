package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.support.Internal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes texts into CSV so that they stay text, also in a spreadsheet. */
@Internal
public final class CsvText {
  /**
   * What a spreadsheet runs as a formula, also in the full-width forms, and the apostrophe that
   * prevents it, so that a reader can always remove one.
   */
  private static final Pattern FORMULA =
      Pattern.compile("['\\t\\r\\n]|[\\s\\h]*+[-+=@\\uFF0D\\uFF0B\\uFF1D\\uFF20]");

  /** What needs no quotes. Excel takes a file that starts with ID for another format. */
  private static final Pattern BARE =
      Pattern.compile("(?!ID|(?i:true|false)$)[\\p{L}_][^\",;\\p{Cntrl}]*+(?<! )");

  private CsvText() {}

  /** Returns the line that names some columns. */
  public static byte[] header(List<String> names) {
    return names.stream()
        .map(CsvText::field)
        .collect(Collectors.joining(",", "", "\r\n"))
        .getBytes(UTF_8);
  }

  /** Returns a text as one field, in quotes unless it needs none. */
  public static String field(String text) {
    if (BARE.matcher(text).matches()) {
      return text;
    }
    return (FORMULA.matcher(text).lookingAt() ? "\"'" : "\"") + text.replace("\"", "\"\"") + '"';
  }
}
