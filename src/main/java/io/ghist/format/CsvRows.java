package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Splits a block of whole lines into rows of cells. It changes no byte before {@link #unescape}, so
 * a block that turns out to start inside quotes can be split again.
 */
final class CsvRows {
  /**
   * How fields are written.
   *
   * @param delimiter a space stands for any run of spaces and tabs
   * @param arff whether there are single quotes, backslashes and comments too
   * @param keepsEmptyRows whether a whole row of only delimiters is data
   */
  record Dialect(char delimiter, boolean arff, boolean keepsEmptyRows) {
    Dialect(char delimiter, boolean arff) {
      this(delimiter, arff, false);
    }
  }

  /** Bytes that must follow the text in its array, since it is read a word at a time. */
  static final int SLACK = Long.BYTES;

  /** What {@link #nextRow} returns if a quote is still open at the end of the block. */
  static final int OPEN = -1;

  /** What {@link #nextRow} returns if text follows a closing quote. */
  static final int BROKEN = -2;

  private final byte delimiter;
  private final boolean arff;
  private final boolean keepsEmptyRows;
  private final byte otherQuote;
  private byte[] bytes = {};
  private int end;
  private int at;
  private int line;

  /** Where each cell starts and ends, row after row. */
  private int[] bounds = new int[1024];

  private int size;
  private int[] escaped = new int[16];
  private int escapedCount;
  private int[] lines = new int[64];
  private int rows;
  private int emptyRows;
  private int joinedRow;
  private @Nullable String fault;

  CsvRows(Dialect dialect) {
    delimiter = (byte) dialect.delimiter;
    arff = dialect.arff;
    keepsEmptyRows = dialect.keepsEmptyRows;
    otherQuote = (byte) (arff ? '\'' : '"');
  }

  /** Starts on text that ends with a line end. */
  void start(byte[] text, int length) {
    bytes = text;
    end = length;
    at = 0;
    line = 0;
    size = 0;
    escapedCount = 0;
    rows = 0;
    emptyRows = 0;
    joinedRow = -1;
    fault = null;
  }

  boolean hasMore() {
    return at < end;
  }

  /** Returns how many lines lie behind the cursor. */
  int line() {
    return line;
  }

  /** Returns the byte at the cursor. */
  byte peek() {
    return bytes[at];
  }

  void skipLine() {
    int i = at;
    while (!Tokens.isLineEnd(bytes[i])) {
      i++;
    }
    endLine(i);
  }

  /**
   * Splits the rest into rows of {@code width} cells. It stops before a row that has a {@link
   * #fault}, or that the block does not hold in full.
   */
  void split(int width) {
    boolean whole = true;
    while (whole && at < end) {
      whole = addRow(width);
    }
  }

  @Nullable String fault() {
    return fault;
  }

  /** Returns the text from the cursor on. */
  byte[] rest() {
    return Arrays.copyOfRange(bytes, at, end);
  }

  int rows() {
    return rows;
  }

  /** Returns the number of rows of only delimiters or, with one column, of blank lines. */
  int emptyRows() {
    return emptyRows;
  }

  /** Returns the first row whose quotes join lines that would each be a whole row, or -1. */
  int joinedRow() {
    return joinedRow;
  }

  /** Returns how many lines of the block lie before a row. */
  int lineOf(int row) {
    return lines[row];
  }

  byte[] bytes() {
    return bytes;
  }

  /** Returns the start of cell i at index 2i, and its end after that. */
  int[] bounds() {
    return bounds;
  }

  int cells() {
    return size / 2;
  }

  String text(int cell) {
    return new String(bytes, bounds[2 * cell], bounds[2 * cell + 1] - bounds[2 * cell], UTF_8);
  }

  /** Adds the cells of a row and returns their number. If it cannot, the cursor stays. */
  int nextRow() {
    byte[] text = bytes;
    int first = size;
    int firstLine = line;
    int i = at;
    while (true) {
      i = skipPadding(i);
      if (text[i] == '"' || text[i] == otherQuote) {
        i = addQuoted(i);
        if (i < 0) {
          truncate(first);
          line = firstLine;
          return i;
        }
      } else {
        i = addPlain(i);
      }
      if (delimiter == ' ') {
        i = skipPadding(i);
      }
      if (Tokens.isLineEnd(text[i])) {
        endLine(i);
        return (size - first) / 2;
      }
      i += delimiter == ' ' ? 0 : 1;
    }
  }

  /** Removes the escapes from the cells that have been added. */
  void unescape() {
    for (int i = 0; i < escapedCount; i++) {
      int from = bounds[escaped[i]];
      int to = bounds[escaped[i] + 1];
      int kept = from;
      for (int next = from; next < to; next++) {
        byte each = bytes[next];
        if (each == (arff ? '\\' : '"')) {
          each = bytes[++next];
          each = each == 'n' ? (byte) '\n' : each == 'r' ? (byte) '\r' : each == 't' ? 9 : each;
        }
        bytes[kept++] = each;
      }
      bytes[kept] = '"';
      bounds[escaped[i] + 1] = kept;
    }
    escapedCount = 0;
  }

  private boolean addRow(int width) {
    int first = size;
    int start = at;
    int firstLine = line;
    byte opening = bytes[skipPadding(at)];
    if (arff && opening == '%') {
      skipLine();
      return true;
    }
    if (arff && opening == '{') {
      fault = "this is a sparse row, which ghist does not read in ARFF; save the file as LIBSVM";
      return false;
    }
    int count = nextRow();
    if (count < 0) {
      fault =
          count == OPEN
              ? null
              : "text follows a closing quote; close every quote, and write one inside a field twice";
      return false;
    }
    if (isEmptyFrom(first) && !(keepsEmptyRows && width > 1 && count >= width)) {
      boolean kept = width == 1 && !arff;
      emptyRows += (kept ? opening != '"' : count > 1) ? 1 : 0;
      if (!kept) {
        truncate(first);
        return true;
      }
    }
    if (count != width) {
      if (count < width || !isEmptyFrom(first + 2 * width)) {
        fault = ragged(count, width);
        at = start;
        line = firstLine;
        return false;
      }
      truncate(first + 2 * width);
    }
    if (rows == lines.length) {
      lines = Arrays.copyOf(lines, 2 * rows);
    }
    if (line - firstLine > 1 && joinedRow < 0 && width > 1 && eachLineIsARow(start, width)) {
      joinedRow = rows;
    }
    lines[rows++] = firstLine;
    return true;
  }

  private boolean eachLineIsARow(int from, int width) {
    int fields = 1;
    for (int i = from; i < at; i++) {
      if (bytes[i] == delimiter) {
        fields++;
      } else if (Tokens.isLineEnd(bytes[i]) && !Tokens.isLineEnd(bytes[i - 1])) {
        if (fields != width) {
          return false;
        }
        fields = 1;
      }
    }
    return true;
  }

  private static String ragged(int count, int width) {
    return "this row has %d field%s, but the table has %d; %s"
        .formatted(
            count,
            count == 1 ? "" : "s",
            width,
            count < width
                ? "complete the row, or remove it if it is a note or a footer"
                : "put quotes around a field that holds the delimiter, or give --delimiter");
  }

  private boolean isEmptyFrom(int index) {
    for (int i = index; i < size; i += 2) {
      if (bounds[i] != bounds[i + 1]) {
        return false;
      }
    }
    return true;
  }

  private void truncate(int index) {
    size = index;
    while (escapedCount > 0 && escaped[escapedCount - 1] >= index) {
      escapedCount--;
    }
  }

  private int addPlain(int from) {
    int stop = nextStop(from, delimiter);
    while (!endsField(bytes[stop])) {
      stop = nextStop(stop + 1, delimiter);
    }
    int to = stop;
    while (to > from && isPadding(bytes[to - 1])) {
      to--;
    }
    add(from, to);
    return stop;
  }

  /** Finds the next byte that is {@code stop} or at most CR. */
  private int nextStop(int from, byte stop) {
    for (int i = from; ; i += Long.BYTES) {
      int length = Words.lengthBefore(Words.at(bytes, i), stop);
      if (length < Long.BYTES) {
        return i + length;
      }
    }
  }

  private int addQuoted(int opening) {
    byte[] text = bytes;
    byte quote = text[opening];
    boolean escapes = false;
    int i = opening + 1;
    for (; i < end; i++) {
      i = arff ? i : nextStop(i, quote);
      byte each = text[i];
      if (arff ? each == '\\' : each == quote && text[i + 1] == quote) {
        escapes = true;
        i++;
      } else if (each == quote) {
        break;
      } else if (each == '\n' || (each == '\r' && (i + 1 == end || text[i + 1] != '\n'))) {
        line++;
      }
    }
    if (i >= end) {
      return OPEN;
    }
    if (escapes) {
      if (escapedCount == escaped.length) {
        escaped = Arrays.copyOf(escaped, 2 * escapedCount);
      }
      escaped[escapedCount++] = size;
    }
    add(opening + 1, i);
    int next = delimiter == ' ' ? i + 1 : skipPadding(i + 1);
    return endsField(text[next]) ? next : BROKEN;
  }

  private void add(int from, int to) {
    if (size == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * size);
    }
    bounds[size] = from;
    bounds[size + 1] = to;
    size += 2;
  }

  private void endLine(int lineEnd) {
    boolean pair = bytes[lineEnd] == '\r' && lineEnd + 1 < end && bytes[lineEnd + 1] == '\n';
    at = lineEnd + (pair ? 2 : 1);
    line++;
  }

  private int skipPadding(int from) {
    int i = from;
    while (isPadding(bytes[i])) {
      i++;
    }
    return i;
  }

  private boolean isPadding(byte each) {
    return each <= ' ' && (each == ' ' || (each == '\t' && delimiter != '\t'));
  }

  private boolean endsField(byte each) {
    return each == delimiter || Tokens.isLineEnd(each) || (each == '\t' && delimiter == ' ');
  }
}
