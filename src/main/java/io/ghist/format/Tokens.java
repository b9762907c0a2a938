package io.ghist.format;

import com.fasterxml.jackson.core.io.NumberInput;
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

  private static final int QUOTED_BYTES = 40;

  /** Any number of so many digits fits a long. */
  private static final int SAFE_DIGITS = 18;

  /** One for each digit that a double is sure to hold. */
  private static final double[] POWERS_OF_TEN = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14
  };

  private final byte comment;
  private byte[] bytes = {};
  private char[] digits = new char[32];
  private int end;
  private int at;
  private int token;
  private long line;
  private long number;

  /** Takes the character that starts a comment, which runs to the end of its line. */
  Tokens(char comment) {
    this.comment = (byte) comment;
  }

  /** Returns the memory of the block, grown to hold {@code size} bytes and a line end. */
  byte[] buffer(int size) {
    if (bytes.length <= size) {
      bytes = Arrays.copyOf(bytes, size + size / 8 + 1);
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
    int i = from;
    long value = 0;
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
    return readShortDecimal() || readAnyDecimal();
  }

  /**
   * Reads plain decimals while scanning them, and spares most files loading the library. The digits
   * and the power of ten are exact as doubles, so their quotient is rounded correctly.
   */
  private boolean readShortDecimal() {
    byte[] text = bytes;
    int minus = text[at] == '-' ? 1 : 0;
    int from = at + minus;
    int i = from;
    long value = 0;
    for (; isDigit(text[i]); i++) {
      value = value * 10 + (text[i] - '0');
    }
    int whole = i - from;
    int decimals = 0;
    if (text[i] == '.') {
      int first = ++i;
      for (; isDigit(text[i]); i++) {
        value = value * 10 + (text[i] - '0');
      }
      decimals = i - first;
    }
    if (whole == 0 || whole + decimals > POWERS_OF_TEN.length || !endsToken(text[i])) {
      return false;
    }
    number = Double.doubleToRawLongBits(value / POWERS_OF_TEN[decimals]) | (long) minus << 63;
    at = i;
    return true;
  }

  private boolean readAnyDecimal() {
    int from = at;
    int length = 0;
    for (; !endsToken(bytes[from + length]); length++) {
      if (length == digits.length) {
        digits = Arrays.copyOf(digits, 2 * length);
      }
      digits[length] = (char) bytes[from + length];
    }
    at = from + length;
    if (length == 0) {
      return false;
    }
    // The library reads Java's literals, which may have padding and a suffix, as in "1f".
    char last = digits[length - 1];
    if (last > '9' || last < '.' || digits[0] < '+') {
      return readWord(from);
    }
    try {
      number = Double.doubleToRawLongBits(NumberInput.parseDouble(digits, 0, length, true));
      return true;
    } catch (NumberFormatException _) {
      return false;
    }
  }

  /** Returns what was read last. */
  long number() {
    return number;
  }

  /** Returns the whole of the current token, or its start if it is long. */
  String token() {
    int length = tokenEnd() - token;
    String start = new String(bytes, token, Math.min(length, QUOTED_BYTES), StandardCharsets.UTF_8);
    return length > QUOTED_BYTES ? start + "..." : start;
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

  private boolean readWord(int from) {
    boolean negative = bytes[from] == '-';
    int start = negative || bytes[from] == '+' ? from + 1 : from;
    boolean nan = isWord(start, "nan");
    double infinity = negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    number = Double.doubleToRawLongBits(nan ? Double.NaN : infinity);
    return nan || isWord(start, "inf") || isWord(start, "infinity");
  }

  private boolean isWord(int start, String lowerCase) {
    boolean same = at - start == lowerCase.length();
    for (int i = 0; same && i < lowerCase.length(); i++) {
      same = Character.toLowerCase((char) bytes[start + i]) == lowerCase.charAt(i);
    }
    return same;
  }

  private static boolean isDigit(byte character) {
    return (char) (character - '0') < 10;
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
