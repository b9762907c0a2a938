package io.ghist.format;

import static io.ghist.format.NumberText.isDigit;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * A cursor in a block of whole lines. Spaces and tabs separate tokens; LF, CRLF or CR ends a line.
 * The block always ends with a line end, which stops every scan without a check of the position.
 */
final class Tokens {
  /** A fault in a line that is counted from the start of its block. */
  static final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    final long line;

    private Fault(long line, String problem) {
      super(problem, null, false, false);
      this.line = line;
    }
  }

  private static final int QUOTED_CHARS = 40;

  /** Any number of so many digits fits a long. */
  private static final int SAFE_DIGITS = 18;

  private final byte comment;
  private final NumberText numbers = new NumberText('.', false);
  private byte[] bytes = {};
  private int end;
  private int at;
  private int token;
  private long line;
  private long number;

  /** Takes the character that starts a comment, which runs to the end of its line. */
  Tokens(char comment) {
    this.comment = (byte) comment;
  }

  /** Returns the memory of the block, grown to hold {@code size} bytes, a line end and a word. */
  byte[] buffer(int size) {
    if (bytes.length <= size + Long.BYTES) {
      bytes = Arrays.copyOf(bytes, size + size / 8 + 1 + Long.BYTES);
    }
    return bytes;
  }

  /** Starts at the first of {@code size} bytes of the buffer. */
  void start(int size) {
    end = size;
    if (size > 0 && !isLineEnd(bytes[size - 1])) {
      bytes[end++] = '\n';
    }
    at = 0;
    line = 0;
  }

  /** Returns the number of bytes in the block, its last line end included. */
  int size() {
    return end;
  }

  /** Returns how many lines of the block lie behind the cursor. */
  long line() {
    return line;
  }

  static boolean isLineEnd(byte character) {
    return character == '\n' || character == '\r';
  }

  /** Moves to the next token, in whichever line it is, unless the block has no more. */
  boolean nextLine() {
    while (at < end) {
      if (nextToken()) {
        return true;
      }
      while (!isLineEnd(bytes[at])) {
        at++;
      }
      at += bytes[at] == '\r' && at + 1 < end && bytes[at + 1] == '\n' ? 2 : 1;
      line++;
    }
    return false;
  }

  /** Moves to the next token of this line, unless it has no more. */
  boolean nextToken() {
    int i = at;
    byte next = bytes[i];
    while (next == ' ' || next == '\t') {
      next = bytes[++i];
    }
    at = i;
    token = i;
    return !isLineEnd(next) && next != comment;
  }

  int position() {
    return at;
  }

  /** Goes back to a position in this line, and then to the token after {@code skipped} others. */
  void revisit(int position, int skipped) {
    at = position;
    for (int i = 0; nextToken() && i < skipped; i++) {
      at = tokenEnd();
    }
  }

  /** Passes over the character if it comes next. */
  boolean take(char character) {
    if (bytes[at] != character) {
      return false;
    }
    at++;
    return true;
  }

  /** Passes over the text if it comes next. */
  boolean take(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (bytes[at + i] != text.charAt(i)) {
        return false;
      }
    }
    at += text.length();
    return true;
  }

  /** Reads digits, after an optional plus. Returns -1 if there are none, or more than fit. */
  long natural() {
    int from = bytes[at] == '+' ? at + 1 : at;
    long word = Words.at(bytes, from);
    int i = from + Words.digits(word);
    long value = Words.value(word, i - from);
    for (; isDigit(bytes[i]); i++) {
      value = value * 10 + (bytes[i] - '0');
    }
    at = i;
    if (i - from > SAFE_DIGITS) {
      return readLongInteger(from) ? number : -1;
    }
    return i == from ? -1 : value;
  }

  /** Reads the rest of the token into {@link #number}, if it is an int64. */
  boolean readInteger() {
    int from = at;
    boolean negative = take('-');
    if (negative && bytes[at] == '+') {
      return false;
    }
    long magnitude = natural();
    number = negative ? -magnitude : magnitude;
    return endsToken(bytes[at]) && (magnitude >= 0 || readLongInteger(from));
  }

  /** Reads the rest of the token into {@link #number}, if it is a number, as a double's bits. */
  boolean readDecimal() {
    // Reading while looking for the end spares a second scan.
    int stop = numbers.scanDouble(bytes, at, end);
    if (stop < 0 || !endsToken(bytes[stop])) {
      return readAnyDecimal();
    }
    at = stop;
    number = Double.doubleToRawLongBits(numbers.value());
    return true;
  }

  private boolean readAnyDecimal() {
    int from = at;
    while (!endsToken(bytes[at])) {
      at++;
    }
    boolean read = numbers.readDouble(bytes, from, at);
    number = Double.doubleToRawLongBits(numbers.value());
    return read;
  }

  /** Returns what was read last. */
  long number() {
    return number;
  }

  /** Returns the whole of the current token, or its start if it is long. */
  String token() {
    return shorten(new String(bytes, token, tokenEnd() - token, StandardCharsets.UTF_8));
  }

  /** Returns a text, or its start if it is too long for a message. */
  static String shorten(String text) {
    return text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text;
  }

  /** Makes a fault whose problem follows the quoted token. */
  Fault tokenFault(String problem) {
    return fault(quote(token()) + " " + problem);
  }

  Fault fault(String problem) {
    return new Fault(line, problem);
  }

  /** Quotes a file's text, showing what is invisible or would steer a terminal as an escape. */
  static String quote(String text) {
    StringBuilder quoted = new StringBuilder("'");
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      quoted.append(each >= ' ' && each <= '~' ? each : "\\u%04x".formatted((int) each));
    }
    return quoted.append('\'').toString();
  }

  private boolean readLongInteger(int from) {
    int length = at - from;
    try {
      number = Long.parseLong(new String(bytes, from, length, StandardCharsets.ISO_8859_1));
      return true;
    } catch (NumberFormatException _) {
      return false;
    }
  }

  private int tokenEnd() {
    int i = token;
    while (!endsToken(bytes[i])) {
      i++;
    }
    return i;
  }

  private boolean endsToken(byte next) {
    return next < '+' && (next == ' ' || next == '\t' || isLineEnd(next) || next == comment);
  }
}
