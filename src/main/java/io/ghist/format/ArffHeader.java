package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.support.GHistException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The declarations of an ARFF file, and the layout of the rows after them. */
record ArffHeader(List<Attribute> attributes, CsvLayout layout) {
  /**
   * A declared column.
   *
   * @param type numeric, date, string or nominal
   * @param values those that a nominal attribute may have
   */
  record Attribute(String name, String type, Set<String> values) {
    boolean isText() {
      return type.equals("string") || type.equals("nominal");
    }
  }

  private static final Pattern ATTRIBUTE =
      Pattern.compile(
          """
          (?isx) @attribute \\s+ ( '(?:[^'\\\\]|\\\\.)*+' | "(?:[^"\\\\]|\\\\.)*+" | [^\\s{]++ )
          \\s* (?: \\{ (.*) } | (\\w+) ) .*
          """);

  static ArffHeader read(InputFile file) {
    List<Attribute> attributes = new ArrayList<>();
    Set<String> names = new HashSet<>();
    try (BufferedReader in = new BufferedReader(new InputStreamReader(file.stream(), UTF_8))) {
      long number = 0;
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        number++;
        String text = line.strip();
        String lower = text.toLowerCase(Locale.ROOT);
        if (lower.startsWith("@data") && !attributes.isEmpty()) {
          CsvRows.Dialect dialect = new CsvRows.Dialect(delimiter(in, attributes.size()), true);
          List<String> ordered = attributes.stream().map(Attribute::name).toList();
          return new ArffHeader(attributes, new CsvLayout(file, dialect, number, ordered, true));
        }
        if (text.isEmpty() || text.startsWith("%") || lower.startsWith("@relation")) {
          continue;
        }
        Attribute attribute = attribute(text);
        if (attribute == null || !names.add(attribute.name)) {
          throw TextFile.failure(
              file.path(),
              number,
              Tokens.quote(Tokens.shorten(text))
                  + (attribute == null
                      ? " is not a numeric, nominal, string or date attribute in UTF-8"
                      : " repeats the name of an attribute; rename one"));
        }
        attributes.add(attribute);
      }
    } catch (IOException e) {
      throw file.failure(e);
    }
    throw new GHistException(file.path() + " is ARFF without an @data line; copy it again");
  }

  /** Weka also takes tabs and spaces between values. */
  private static char delimiter(BufferedReader rows, int width) throws IOException {
    for (String row = rows.readLine(); row != null; row = rows.readLine()) {
      if (!row.isBlank() && !row.strip().startsWith("%")) {
        return width > 1 && split(row, ' ').size() == width && split(row, ',').size() < 2
            ? ' '
            : ',';
      }
    }
    return ',';
  }

  private static @Nullable Attribute attribute(String line) {
    Matcher parts = ATTRIBUTE.matcher(line);
    if (!parts.matches() || parts.group(1).indexOf('\ufffd') >= 0) {
      return null;
    }
    String name = String.join("", split(parts.group(1), TextSetting.NO_DELIMITER));
    if (parts.group(2) != null) {
      List<String> values = split(parts.group(2), ',');
      return new Attribute(
          name, "nominal", Set.copyOf(values.size() > 1 ? values : split(parts.group(2), ' ')));
    }
    String type = parts.group(3).toLowerCase(Locale.ROOT);
    return switch (type) {
      case "numeric", "real", "integer" -> new Attribute(name, "numeric", Set.of());
      case "string", "date" -> new Attribute(name, type, Set.of());
      default -> null;
    };
  }

  private static List<String> split(String text, char delimiter) {
    byte[] line = (text + "\n").getBytes(UTF_8);
    CsvRows row = new CsvRows(new CsvRows.Dialect(delimiter, true));
    row.start(Arrays.copyOf(line, line.length + CsvRows.SLACK), line.length);
    int count = row.nextRow();
    row.unescape();
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      cells.add(row.text(i));
    }
    return cells;
  }
}
