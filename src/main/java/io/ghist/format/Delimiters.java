package io.ghist.format;

import io.ghist.format.CellKinds.Kind;
import io.ghist.format.TextSample.Row;
import java.util.List;

/** Finds the delimiter that splits the first rows of a file most evenly. */
final class Delimiters {
  /** A tie goes to the earlier, as a comma is the likeliest to stand inside values. */
  private static final char[] USUAL = {'\t', ';', '|', ',', ' '};

  /** Signs that are too common in text to be guessed, but may be what a file is split by. */
  private static final char[] UNUSUAL = {' ', ':', '^', '~', '\1'};

  private Delimiters() {}

  static char find(TextSample sample, CellKinds kinds) {
    List<Row> lines = sample.rows(TextSetting.NO_DELIMITER);
    char best = 0;
    double bestScore = 0;
    for (char candidate : USUAL) {
      if (candidate == ' ' && bestScore >= lines.size()) {
        break;
      }
      double score = occurs(candidate, lines) ? score(sample.rows(candidate), candidate, kinds) : 0;
      if (score > bestScore && (candidate != ' ' || score >= Math.floor(bestScore) + 1)) {
        best = candidate;
        bestScore = score;
      }
    }
    boolean values = !lines.isEmpty() && !isText(kinds.of(lines.getLast().cell(0)));
    if (best != 0 && !(best == ' ' && values)) {
      return best;
    }
    if (!values && lines.size() > 1) {
      refuseUnusual(sample, lines.size());
    }
    // One column. A delimiter that some line holds after all makes that line an error.
    for (char candidate : USUAL) {
      if (candidate != ' ' && occurs(candidate, lines)) {
        return candidate;
      }
    }
    return ',';
  }

  /** Returns the most frequent number of cells; of several, the one that gets there last. */
  static int usualWidth(List<Row> rows) {
    int usual = 0;
    int most = 0;
    for (Row row : rows) {
      int count = countOfWidth(rows, row.size());
      if (count >= most) {
        usual = row.size();
        most = count;
      }
    }
    return usual;
  }

  /** Counts the rows of the usual width, and adds a fraction for the share of values in one. */
  private static double score(List<Row> rows, char delimiter, CellKinds kinds) {
    int width = usualWidth(rows);
    if (width < 2) {
      return 0;
    }
    int values = 0;
    for (String cell : rows.getLast().cells()) {
      values += isText(kinds.of(cell)) ? 0 : 1;
    }
    // Prose has spaces too, but not the same number in most lines, nor numbers between them.
    int even = countOfWidth(rows, width);
    if (delimiter == ' ' && (values == 0 || 4 * even < 3 * (rows.size() - 1))) {
      return 0;
    }
    return even + 0.5 * values / rows.getLast().size();
  }

  private static void refuseUnusual(TextSample sample, int lines) {
    for (char sign : UNUSUAL) {
      List<Row> rows = sample.rows(sign);
      int width = usualWidth(rows);
      if (width > 1 && countOfWidth(rows, width) == lines) {
        String quoted = Tokens.quote(String.valueOf(sign));
        throw TextFile.failure(
            sample.file().path(),
            rows.getFirst().line() + 1,
            "the file seems to be one column, but %s splits each line into %d; give --delimiter %s or --delimiter none"
                .formatted(quoted, width, quoted));
      }
    }
  }

  private static boolean isText(Kind kind) {
    return kind == Kind.WORD || kind == Kind.QUANTITY;
  }

  /** A line that stands as a quote alone has more after its first quoted field. */
  private static boolean occurs(char sign, List<Row> lines) {
    for (Row line : lines) {
      if (line.cell(0).indexOf(sign) >= 0 || line.cell(0).equals("\"")) {
        return true;
      }
    }
    return false;
  }

  private static int countOfWidth(List<Row> rows, int width) {
    int count = 0;
    for (Row row : rows) {
      count += row.size() == width ? 1 : 0;
    }
    return count;
  }
}
