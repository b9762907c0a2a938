package io.ghist.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads numbers from bytes, on one thread. The byte after a number must exist and be no part of
 * one, as a delimiter, a quote or a line end is.
 */
final class NumberText {
  /** Keeps the sum from overflowing. The library reads such a number from its text. */
  private static final int MAX_EXPONENT = 1 << 27;

  private static final long[] TENS = {
    1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000
  };

  private final byte mark;
  private final boolean grouped;
  private long integer;
  private boolean unsigned;
  private double value;
  private boolean rounded;

  /** Takes the decimal mark, and whether {@link #tidy} may take other signs to group thousands. */
  NumberText(char mark, boolean grouped) {
    this.mark = (byte) mark;
    this.grouped = grouped;
  }

  static boolean isDigit(byte character) {
    return (char) (character - '0') < 10;
  }

  byte mark() {
    return mark;
  }

  /** Reads an int64 or a uint64 into {@link #integer}. */
  boolean readInteger(byte[] text, int from, int to) {
    boolean negative = text[from] == '-';
    int first = afterSign(text, from);
    int at = first;
    long digits = 0;
    // Numbers differ in length, so the end of a loop over their digits would be mispredicted.
    if (at + Long.BYTES <= text.length) {
      long word = Words.at(text, at);
      int length = Words.digits(word);
      digits = Words.value(word, length);
      at += length;
    }
    for (; isDigit(text[at]); at++) {
      digits = digits * 10 + (text[at] - '0');
    }
    if (at != to || at == first) {
      return false;
    }
    if (at - first > Decimals.MAX_DIGITS && !fitsUnsigned(text, first, to)) {
      return false;
    }
    integer = negative ? -digits : digits;
    unsigned = digits < 0 && !negative;
    return !negative || digits >= 0 || digits == Long.MIN_VALUE;
  }

  long integer() {
    return integer;
  }

  /** Returns whether {@link #integer} is beyond int64, and so holds the bits of a uint64. */
  boolean isUnsigned() {
    return unsigned;
  }

  /** Reads a decimal, "nan", "inf" or "infinity" into {@link #value}, rounded correctly. */
  boolean readDouble(byte[] text, int from, int to) {
    boolean was = rounded;
    if (scanDouble(text, from, to) == to) {
      return true;
    }
    rounded = was;
    return readWord(text, from, to);
  }

  /**
   * Reads the decimal that starts at {@code from} into {@link #value}, and returns its end or -1.
   * It takes no mark or exponent at {@code limit} or later.
   */
  int scanDouble(byte[] text, int from, int limit) {
    // Signs are random in most data, so they are found without a branch.
    int minus = (((text[from] & 0xFF) ^ '-') - 1) >>> 31;
    int first = text[from] == '+' ? from + 1 : from + minus;
    int at = first;
    long digits = 0;
    for (; isDigit(text[at]); at++) {
      digits = digits * 10 + (text[at] - '0');
    }
    int count = at - first;
    int exponent = 0;
    if (text[at] == mark && at < limit) {
      int fraction = ++at;
      if (at + 2 * Long.BYTES <= text.length) {
        long word = Words.at(text, at);
        int length = Words.digits(word);
        long next = Words.at(text, at + Long.BYTES);
        int more = Words.digits(next) & -(length >> 3);
        digits = (digits * TENS[length] + Words.value(word, length)) * TENS[more];
        digits += Words.value(next, more);
        at += length + more;
      }
      for (; isDigit(text[at]); at++) {
        digits = digits * 10 + (text[at] - '0');
      }
      exponent = fraction - at;
      count -= exponent;
    }
    if (count == 0) {
      return -1;
    }
    if ((text[at] | ' ') == 'e' && at < limit) {
      int sign = at + 1;
      at = endOfExponent(text, sign);
      if (at < 0) {
        return -1;
      }
      exponent += exponent(text, sign, at);
    }
    double size =
        count <= Decimals.MAX_DIGITS || count - zeros(text, first) <= Decimals.MAX_DIGITS
            ? Decimals.nearest(digits, exponent)
            : Double.NaN;
    if (Double.isNaN(size) || (count > Decimals.EXACT_DIGITS && count == at - first)) {
      size = readSlowly(text, first, at, count == at - first);
    }
    value = Double.longBitsToDouble(Double.doubleToRawLongBits(size) | (long) minus << 63);
    return at;
  }

  double value() {
    return value;
  }

  /**
   * Returns whether, since the last call, {@link #readDouble} has changed a number that was written
   * as an integer, or has made a finite one infinite.
   */
  boolean takeRounded() {
    boolean was = rounded;
    rounded = false;
    return was;
  }

  /**
   * Returns the text without padding, a typographic minus or, if allowed, signs between thousands,
   * and with a line end after it.
   */
  byte[] tidy(byte[] text, int from, int to) {
    String plain = new String(text, from, to - from, UTF_8).strip().replace('\u2212', '-');
    if (grouped) {
      Matcher groups = Groups.PATTERN.matcher(plain);
      if (groups.lookingAt() && groups.group(1).charAt(0) != mark) {
        plain = groups.group().replace(groups.group(1), "") + plain.substring(groups.end());
      }
    }
    return (plain + "\n").getBytes(UTF_8);
  }

  private static boolean fitsUnsigned(byte[] text, int from, int to) {
    int first = from + zeros(text, from);
    return to - first <= Decimals.MAX_DIGITS
        || (to - first == Decimals.MAX_DIGITS + 1
            && new BigInteger(new String(text, first, to - first, ISO_8859_1)).bitLength() <= 64);
  }

  /** Counts the zeros before the first other digit, on both sides of a decimal point. */
  private static int zeros(byte[] text, int from) {
    int count = 0;
    int at = from;
    for (; text[at] == '0'; at++) {
      count++;
    }
    if (text[at] == '.') {
      while (text[++at] == '0') {
        count++;
      }
    }
    return count;
  }

  /** Returns the end of digits after an optional sign, or -1 if there are none. */
  private static int endOfExponent(byte[] text, int from) {
    int first = afterSign(text, from);
    int at = first;
    while (isDigit(text[at])) {
      at++;
    }
    return at == first ? -1 : at;
  }

  private static int exponent(byte[] text, int from, int to) {
    int size = 0;
    for (int at = afterSign(text, from); at < to; at++) {
      size = Math.min(MAX_EXPONENT, size * 10 + (text[at] - '0'));
    }
    return text[from] == '-' ? -size : size;
  }

  private static int afterSign(byte[] text, int at) {
    return text[at] == '-' || text[at] == '+' ? at + 1 : at;
  }

  private double readSlowly(byte[] text, int from, int to, boolean whole) {
    String plain = new String(text, from, to - from, ISO_8859_1).replace((char) mark, '.');
    double size = NumberInput.parseDouble(plain, true);
    rounded |=
        Double.isInfinite(size)
            || (whole && new BigDecimal(size).compareTo(new BigDecimal(plain)) != 0);
    return size;
  }

  private boolean readWord(byte[] text, int from, int to) {
    int first = afterSign(text, from);
    if (to - first != "inf".length() && to - first != "infinity".length()) {
      return false;
    }
    String word = new String(text, first, to - first, ISO_8859_1).toLowerCase(Locale.ROOT);
    double infinity = text[from] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    value = word.equals("nan") ? Double.NaN : infinity;
    return word.equals("nan") || word.equals("inf") || word.equals("infinity");
  }

  /** Compiled on first use, which plain numbers never reach. */
  static final class Groups {
    /** Thousands, or lakhs, with the sign between them in group 1. */
    static final String DIGITS =
        "[1-9]\\d{0,2}([.,'\u2019 \u00a0\u202f])(?:\\d\\d\\1)*\\d{3}(?:\\1\\d{3})*+(?!\\d|\\1)";

    static final Pattern PATTERN = Pattern.compile("[-+]?" + DIGITS);

    private Groups() {}
  }
}
