package io.ghist.format;

import io.ghist.format.TextSample.Row;
import io.ghist.support.GHistException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the layout of a CSV file from its first rows: delimiter, title and header. */
final class CsvSniffer {
  private static final String SEPARATOR_LINE = "sep=";

  private final InputFile file;
  private final ReadOptions options;
  private final CellKinds kinds;
  private final boolean skipGiven;
  private final char delimiter;
  private final boolean delimiterGuessed;
  private final TextSample sample;
  private final List<Row> rows;
  private long skipped;

  /** Samples a file, which is a further part of a table if that has a {@code first} one. */
  private CsvSniffer(
      InputFile file,
      @Nullable CsvLayout first,
      ReadOptions options,
      Spelling spelling,
      Arena arena) {
    this.file = file;
    this.options = options;
    kinds = new CellKinds(spelling);
    String skip = TextSetting.SKIP.in(options);
    skipGiven = skip != null;
    String announced = announcedDelimiter(file.head());
    skipped = Math.max(skip == null ? 0 : Long.parseLong(skip), announced == null ? 0 : 1);
    sample = new TextSample(file, skipped, arena);
    String given = TextSetting.DELIMITER.in(options);
    delimiterGuessed = given == null && announced == null;
    if (given != null) {
      delimiter = TextSetting.delimiter(given);
    } else if (announced != null) {
      delimiter = announced.charAt(0);
    } else {
      delimiter = Delimiters.find(sample, kinds);
    }
    rows = sample.rows(delimiter);
    if (rows.isEmpty() && first == null) {
      throw new GHistException(file.path() + " has no rows" + (skipGiven ? " after --skip" : ""));
    }
  }

  static CsvLayout first(InputFile file, ReadOptions options, Spelling spelling, Arena arena) {
    CsvSniffer sniffer = new CsvSniffer(file, null, options, spelling, arena);
    CsvLayout layout = sniffer.layout();
    sniffer.warnOfDecimalCommas(layout);
    return layout;
  }

  /** Finds the layout of a further part, which has the names of the first one or none. */
  static CsvLayout further(
      InputFile file, CsvLayout first, ReadOptions options, Spelling spelling, Arena arena) {
    return new CsvSniffer(file, first, options, spelling, arena).layoutLike(first);
  }

  private static @Nullable String announcedDelimiter(String head) {
    int from = head.startsWith("\"") ? 1 : 0;
    int at = from + SEPARATOR_LINE.length();
    boolean found =
        head.toLowerCase(Locale.ROOT).startsWith(SEPARATOR_LINE, from)
            && head.length() > at + from + 1
            && Tokens.isLineEnd((byte) head.charAt(at + from + 1))
            && TextSetting.canDelimit(head.substring(at, at + 1));
    return found ? head.substring(at, at + 1) : null;
  }

  /** Nothing in the lines 1,5 and 2,25 tells two columns of integers from one of fractions. */
  private void warnOfDecimalCommas(CsvLayout layout) {
    if (!delimiterGuessed || layout.header() || layout.names().size() != 2) {
      return;
    }
    List<Row> lines =
        sample.rows(TextSetting.NO_DELIMITER).stream()
            .filter(line -> line.line() >= layout.linesAbove())
            .toList();
    if (!lines.isEmpty() && lines.stream().allMatch(line -> line.cell(0).matches("-?\\d+,\\d+"))) {
      warn(
          lines.getFirst(),
          show(lines.getFirst())
              + " is taken for two columns; give --delimiter none --decimal comma if each line is"
              + " one number, or --delimiter comma to confirm two");
    }
  }

  private CsvLayout layoutLike(CsvLayout first) {
    if (rows.isEmpty() || (!first.header() && rows.getFirst().size() == first.names().size())) {
      return layout(skipped, first.names(), false);
    }
    int top = titleRows(Delimiters.usualWidth(rows));
    if (first.header() && rows.get(top).cells().equals(first.names())) {
      return layout(rows.get(top).linesThrough(), first.names(), true);
    }
    CsvLayout own = layout();
    if (own.header()
        ? !own.names().equals(first.names())
        : own.names().size() != first.names().size()) {
      int at = 0;
      while (describe(own, at).equals(describe(first, at))) {
        at++;
      }
      throw TableAssembler.mismatch(
          file.path(), describe(own, at), first.file().path(), describe(first, at));
    }
    return own;
  }

  private static String describe(CsvLayout layout, int column) {
    return column >= layout.names().size()
        ? "no further column"
        : layout.header()
            ? "column '" + layout.names().get(column) + "'"
            : "a column without a name";
  }

  private CsvLayout layout() {
    int width = Delimiters.usualWidth(rows);
    int top = titleRows(width);
    Row row = rows.get(top);
    List<Row> below = rows.subList(top + 1, rows.size());
    if (top > 0) {
      warn(
          rows.getFirst(),
          "%s is taken for a title, and the table starts at line %d; --skip %d confirms that"
              .formatted(show(rows.getFirst()), row.line() + 1, row.line()));
    }
    if (hasRowNamesOnly(row, below, width)) {
      if (row.opening() != '"') {
        warn(
            row,
            "the header is one name short, so the first column is taken for row names; add a name"
                + " for it if it is a feature");
      }
      List<String> names = new ArrayList<>(row.cells());
      names.addFirst("");
      return layout(row.linesThrough(), names, true);
    }
    if (!fits(row, width) && !below.isEmpty() && !fits(below.getFirst(), row.size())) {
      throw failure(
          below.getFirst(),
          "this row has %d fields, but line %d (%s) has %d; give --skip N if the table starts after N lines, --delimiter if %s is not its delimiter (none for one column), or else correct the row"
              .formatted(
                  below.getFirst().size(),
                  row.line() + 1,
                  show(row),
                  row.size(),
                  Tokens.quote(String.valueOf(delimiter))));
    }
    int columns = fits(row, width) ? Math.min(width, row.size()) : row.size();
    if (!isHeader(row, below)) {
      return layout(top == 0 ? skipped : row.line(), Collections.nCopies(columns, ""), false);
    }
    if (String.join("", row.cells()).indexOf('\ufffd') >= 0) {
      throw failure(row, "the header is not UTF-8; save the file as UTF-8");
    }
    return layout(row.linesThrough(), row.cells().subList(0, columns), true);
  }

  private CsvLayout layout(long linesAbove, List<String> names, boolean header) {
    boolean keepsEmptyRows = "keep".equals(TextSetting.EMPTY_ROWS.in(options));
    return new CsvLayout(
        file, new CsvRows.Dialect(delimiter, false, keepsEmptyRows), linesAbove, names, header);
  }

  /** A row fits if it has the width, give or take a trailing delimiter in it or in the others. */
  private boolean fits(Row row, int width) {
    return row.size() >= width ? row.reach() <= width : row.size() == reach(width);
  }

  /** Returns how far the rows of a width are filled. */
  private int reach(int width) {
    int reach = 0;
    for (Row row : rows) {
      reach = row.size() == width ? Math.max(reach, row.reach()) : reach;
    }
    return reach;
  }

  /** Counts the rows above the table. They are passed over only as comments or above a header. */
  private int titleRows(int width) {
    if (skipGiven) {
      return 0;
    }
    int reach = reach(width);
    int comments = 0;
    while (comments < rows.size() - 1
        && rows.get(comments).opening() == '#'
        && !fits(rows.get(comments), width)) {
      comments++;
    }
    int top = comments;
    boolean singleCells = true;
    for (; top < rows.size() - 1 && isThin(rows.get(top), width, reach); top++) {
      singleCells &= rows.get(top).reach() == 1;
    }
    if (top == comments || top == rows.size() - 1) {
      return comments;
    }
    HeaderEvidence evidence =
        new HeaderEvidence(rows.get(top), rows.subList(top + 1, rows.size()), kinds);
    boolean header =
        evidence.showsNames() || (singleCells && evidence.isAllText() && !evidence.showsData());
    return header ? top : comments;
  }

  private boolean isThin(Row row, int width, int reach) {
    return !fits(row, width) || (2 * row.filled() <= reach && !(reach == 2 && row.reach() == 2));
  }

  /**
   * R's write.table has no cell above the row names. Without its quotes, only words between tabs
   * tell that header from a title, a short row, or one name above decimal commas.
   */
  private boolean hasRowNamesOnly(Row row, List<Row> below, int width) {
    if (row.size() != width - 1) {
      return false;
    }
    boolean quoted =
        row.opening() == '"' && below.stream().allMatch(other -> other.opening() == '"');
    boolean tabbed =
        delimiter == '\t'
            && row.opening() != '"'
            && row.size() > 1
            && row.cells().stream().allMatch(cell -> kinds.of(cell) == CellKinds.Kind.WORD);
    return (quoted || tabbed)
        && below.stream().allMatch(other -> other.reach() == width)
        && below.stream().map(other -> other.cell(0)).distinct().count() == below.size();
  }

  private boolean isHeader(Row row, List<Row> below) {
    String given = TextSetting.HEADER.in(options);
    if (given != null) {
      return given.equals("yes");
    }
    HeaderEvidence evidence = new HeaderEvidence(row, below, kinds);
    boolean header = !evidence.showsData();
    if (header && row.reach() == 1 && reach(row.size()) > 1) {
      throw failure(
          row,
          show(row)
              + " may be a title or the header; give --skip %d if it is a title, or --header yes"
                  .formatted(row.linesThrough()));
    }
    if (evidence.isAllText()
        || evidence.isNumberingOfOtherValues()
        || (!header && evidence.mayBeNumbersAsNames())) {
      warn(
          row,
          show(row)
              + (header
                  ? " is taken for the header; give --header no if it is data"
                  : " is taken for data; give --header yes if it is the header"));
    } else if (header && !evidence.showsNames()) {
      throw failure(
          row, show(row) + " may be the header or data; give --header yes or --header no");
    }
    return header;
  }

  private String show(Row row) {
    String cells = String.join(String.valueOf(delimiter), row.cells().subList(0, row.reach()));
    return Tokens.quote(Tokens.shorten(cells));
  }

  private void warn(Row row, String doubt) {
    options.warnings().accept(TextFile.place(file.path(), row.line() + 1) + doubt);
  }

  private GHistException failure(Row row, String problem) {
    return TextFile.failure(file.path(), row.line() + 1, problem);
  }
}
