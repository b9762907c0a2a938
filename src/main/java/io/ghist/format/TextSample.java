package io.ghist.format;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first rows of a text file, as any delimiter would split them. */
final class TextSample {
  /**
   * A row that is not blank.
   *
   * @param line the lines of the file before it
   * @param linesThrough the lines of the file up to its end
   * @param opening its first byte
   */
  record Row(long line, long linesThrough, byte opening, List<String> cells) {
    int size() {
      return cells.size();
    }

    /** Returns a cell, or nothing if the row is too short. */
    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    /** Returns the number of cells without the empty ones at the end. */
    int reach() {
      int reach = cells.size();
      while (reach > 0 && cells.get(reach - 1).isEmpty()) {
        reach--;
      }
      return reach;
    }

    int filled() {
      int count = 0;
      for (String cell : cells) {
        count += cell.isEmpty() ? 0 : 1;
      }
      return count;
    }
  }

  private static final int BLOCK = 1 << 16;
  private static final int MAX_ROWS = 64;

  /** Enough for a title, a header and some data, however long the lines are. */
  private static final int MIN_LINES = 8;

  private final InputFile file;
  private byte[] bytes = {};
  private long linesBefore;

  /** Samples the text after so many lines. */
  TextSample(InputFile file, long skipped, Arena arena) {
    this.file = file;
    Tokens block = new Tokens('\n');
    CsvRows lines = new CsvRows(new CsvRows.Dialect(TextSetting.NO_DELIMITER, false));
    try (TextBlocks blocks = TextBlocks.of(file, BLOCK, arena)) {
      for (int kept = 0;
          (kept < MIN_LINES || bytes.length < BLOCK / 2) && blocks.load(block) >= 0; ) {
        lines.start(block.buffer(0), block.size());
        for (; linesBefore < skipped && lines.hasMore(); linesBefore++) {
          lines.skipLine();
        }
        byte[] rest = lines.rest();
        bytes = Arrays.copyOf(bytes, bytes.length + rest.length);
        System.arraycopy(rest, 0, bytes, bytes.length - rest.length, rest.length);
        for (; kept < MIN_LINES && lines.hasMore(); lines.skipLine()) {
          kept += Tokens.isLineEnd(lines.peek()) ? 0 : 1;
        }
      }
    }
  }

  InputFile file() {
    return file;
  }

  /** Returns the first rows. One with faulty quotes, as a title may have, is a single cell. */
  List<Row> rows(char delimiter) {
    CsvRows splitter = new CsvRows(new CsvRows.Dialect(delimiter, false));
    splitter.start(Arrays.copyOf(bytes, bytes.length + CsvRows.SLACK), bytes.length);
    List<Row> rows = new ArrayList<>();
    while (splitter.hasMore() && rows.size() < MAX_ROWS) {
      Row row = nextRow(splitter);
      if (row != null) {
        rows.add(row);
      }
    }
    return rows;
  }

  private @Nullable Row nextRow(CsvRows splitter) {
    long line = linesBefore + splitter.line();
    byte opening = splitter.peek();
    int first = splitter.cells();
    int count = splitter.nextRow();
    List<String> cells = new ArrayList<>();
    if (count < 0) {
      splitter.skipLine();
      cells.add("\"");
    }
    splitter.unescape();
    for (int i = 0; i < count; i++) {
      cells.add(splitter.text(first + i));
    }
    Row row = new Row(line, linesBefore + splitter.line(), opening, cells);
    return row.reach() == 0 ? null : row;
  }
}
