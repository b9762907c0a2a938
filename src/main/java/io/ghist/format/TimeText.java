package io.ghist.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ghist.data.Unit;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Locale;

/** Reads dates, timestamps, times of day and durations from bytes, on one thread. */
final class TimeText {
  /** How to read a date of three numbers that does not start with a year of four digits. */
  enum Order {
    DMY,
    MDY,
    YMD
  }

  static final long SECOND = 1_000_000_000;

  private static final int DAY_SECONDS = 86_400;

  /** As in POSIX, a year of two digits is one of 1969 to 2068. */
  private static final int PIVOT = 69;

  /** Outside these years, 4711-01 is likelier a code than a month. */
  private static final int FIRST_YEAR_OF_MONTHS = 1700;

  private static final int LAST_YEAR_OF_MONTHS = 2199;

  private static final Month[] MONTHS = Month.values();

  private final boolean dotsFollowOrder;
  private byte[] text = {};
  private int at;
  private int end;
  private int length;
  private Unit.Kind kind = Unit.Kind.INSTANT;
  private long seconds;
  private int nanos;
  private long step;
  private boolean dependsOnOrder;

  /** Takes whether the user has named the order. If not, a date with dots has its day first. */
  TimeText(boolean dotsFollowOrder) {
    this.dotsFollowOrder = dotsFollowOrder;
  }

  /** Returns whether the bytes are a date, timestamp, time or duration, and keeps its parts. */
  boolean read(byte[] bytes, int from, int to, Order order) {
    text = bytes;
    at = from;
    end = to;
    seconds = 0;
    nanos = 0;
    step = Unit.DATE.nanoseconds();
    dependsOnOrder = false;
    boolean negative = take('-');
    int days = number();
    if (days >= 0 && take(' ') && take('d') && take('a') && take('y')) {
      return readDuration(days, negative);
    }
    at = from + length;
    kind = peek() == ':' ? Unit.Kind.TIME : Unit.Kind.INSTANT;
    at = from;
    if (kind == Unit.Kind.TIME) {
      return readTime() && at == end;
    }
    if (!readDate(order)) {
      return false;
    }
    if (at == end) {
      return true;
    }
    take(',');
    return (take('T') || take(' ')) && readTime() && readZone() && at == end;
  }

  Unit.Kind kind() {
    return kind;
  }

  /** Returns the whole seconds since 1970 in UTC, since midnight, or of a duration. */
  long seconds() {
    return seconds;
  }

  int nanos() {
    return nanos;
  }

  /** Returns the nanoseconds in the coarsest unit that holds the value. */
  long step() {
    return step;
  }

  /** Returns whether day and month differ and were told apart by the order alone. */
  boolean dependsOnOrder() {
    return dependsOnOrder;
  }

  /** In the -1 days +23:00:00 of pandas, the minus belongs to the days alone. */
  private boolean readDuration(long days, boolean negative) {
    kind = Unit.Kind.DURATION;
    seconds = (negative ? -days : days) * DAY_SECONDS;
    step = SECOND;
    take('s');
    return at == end || (take(' ') && (take('+') || !negative) && readTime() && at == end);
  }

  private boolean readDate(Order order) {
    int first = number();
    int firstLength = length;
    if (first < 0) {
      int month = monthName();
      int day = take(' ') ? number() : -1;
      take(',');
      return take(' ') && setDate(year(), month, day);
    }
    int separator = peek();
    if (!(take('-') || take('/') || take('.') || take(' '))) {
      return false;
    }
    int second = number();
    int secondLength = length;
    boolean named = second < 0;
    second = named ? monthName() : second;
    if (at == end && separator == '-' && firstLength == 4 && secondLength == 2) {
      return first >= FIRST_YEAR_OF_MONTHS
          && first <= LAST_YEAR_OF_MONTHS
          && setDate(first, second, 1);
    }
    if (!take(separator) || (separator == ' ' && !named)) {
      return false;
    }
    if (firstLength == 4 || (order == Order.YMD && firstLength == 2 && !isLongYearNext())) {
      return setDate(firstLength == 4 ? first : century(first), second, number());
    }
    int year = year();
    // 1.2.10 is a version.
    if (separator == '.' && !named && length + firstLength + secondLength < 6) {
      return false;
    }
    if (named || (separator == '.' && !dotsFollowOrder)) {
      return setDate(year, second, first);
    }
    dependsOnOrder = first != second;
    return order == Order.MDY
        ? setDate(year, first, second)
        : order == Order.DMY && setDate(year, second, first);
  }

  private boolean isLongYearNext() {
    int from = at;
    number();
    at = from;
    return length == 4;
  }

  private int year() {
    int year = number();
    return length == 4 ? year : length == 2 ? century(year) : -1;
  }

  private static int century(int year) {
    return year + (year < PIVOT ? 2000 : 1900);
  }

  private boolean setDate(int year, int month, int day) {
    if (year < 0 || month < 1 || month > MONTHS.length || day < 1) {
      return false;
    }
    if (day > MONTHS[month - 1].length(Year.isLeap(year))) {
      return false;
    }
    seconds = LocalDate.of(year, month, day).toEpochDay() * DAY_SECONDS;
    return true;
  }

  private int monthName() {
    String word = word();
    for (int i = 0; word.length() >= 3 && i < MONTHS.length; i++) {
      if (MONTHS[i].name().startsWith(word)) {
        return i + 1;
      }
    }
    return -1;
  }

  private boolean readTime() {
    int hour = number();
    int minute = length <= 2 && take(':') ? sixtieths() : -1;
    boolean hasSeconds = take(':');
    int second = hasSeconds ? sixtieths() : 0;
    if (hasSeconds && (take('.') || take(','))) {
      nanos = number();
      for (int digits = length; digits < 9; digits++) {
        nanos *= 10;
      }
    }
    int before = at;
    take(' ');
    String word = word();
    if ((word.equals("AM") || word.equals("PM")) && hour >= 1 && hour <= 12) {
      hour = hour % 12 + (word.equals("PM") ? 12 : 0);
    } else {
      at = before;
    }
    step = nanos == 0 ? SECOND : nanos % 1_000_000 == 0 ? 1_000_000 : nanos % 1000 == 0 ? 1000 : 1;
    seconds += hour * 3600L + minute * 60L + second;
    return (hour | minute | second | nanos) >= 0 && hour < 24;
  }

  private boolean readZone() {
    take(' ');
    if (take('Z') || at == end) {
      return true;
    }
    String name = word();
    if (!name.isEmpty()) {
      return name.equals("UTC") || name.equals("GMT");
    }
    int sign = take('-') ? -1 : take('+') ? 1 : 0;
    int digits = number();
    if (sign == 0 || (length != 2 && length != 4)) {
      return false;
    }
    int hours = length == 4 ? digits / 100 : digits;
    int minutes = length == 4 ? digits % 100 : take(':') ? sixtieths() : 0;
    seconds -= sign * (hours * 3600L + minutes * 60L);
    return hours < 24 && minutes >= 0 && minutes < 60;
  }

  private int sixtieths() {
    int value = number();
    return length == 2 && value < 60 ? value : -1;
  }

  /** Reads up to nine digits and notes their {@link #length}. Returns -1 if there are none. */
  private int number() {
    int value = 0;
    for (length = 0; length < 9 && at < end && NumberText.isDigit(text[at]); length++) {
      value = value * 10 + (text[at++] - '0');
    }
    return length == 0 ? -1 : value;
  }

  private String word() {
    int from = at;
    while ((char) ((peek() | ' ') - 'a') < 26) {
      at++;
    }
    return at == from ? "" : new String(text, from, at - from, ISO_8859_1).toUpperCase(Locale.ROOT);
  }

  private int peek() {
    return at < end ? text[at] : 0;
  }

  private boolean take(int character) {
    boolean found = at < end && text[at] == character;
    at += found ? 1 : 0;
    return found;
  }
}
