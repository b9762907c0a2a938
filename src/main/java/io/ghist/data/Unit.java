package io.ghist.data;

import io.ghist.support.Internal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.stream.Stream;

/** What one step of a column's numbers is. Dates and timestamps count from 1970-01-01T00:00. */
public enum Unit implements Meaning {
  /** Plain numbers. */
  NONE("", Kind.NUMBER, 1),
  /** 0 for false and 1 for true. */
  BOOLEAN("boolean", Kind.NUMBER, 1),
  /** A date in days. */
  DATE("date", Kind.INSTANT, 86_400_000_000_000L),
  /** A timestamp in seconds. */
  TIMESTAMP_S("timestamp[s]", Kind.INSTANT, 1_000_000_000),
  /** A timestamp in milliseconds. */
  TIMESTAMP_MS("timestamp[ms]", Kind.INSTANT, 1_000_000),
  /** A timestamp in microseconds. */
  TIMESTAMP_US("timestamp[us]", Kind.INSTANT, 1_000),
  /** A timestamp in nanoseconds. */
  TIMESTAMP_NS("timestamp[ns]", Kind.INSTANT, 1),
  /** A time of day in seconds. */
  TIME_S("time[s]", Kind.TIME, 1_000_000_000),
  /** A time of day in milliseconds. */
  TIME_MS("time[ms]", Kind.TIME, 1_000_000),
  /** A time of day in microseconds. */
  TIME_US("time[us]", Kind.TIME, 1_000),
  /** A time of day in nanoseconds. */
  TIME_NS("time[ns]", Kind.TIME, 1),
  /** A duration in seconds. */
  DURATION_S("duration[s]", Kind.DURATION, 1_000_000_000),
  /** A duration in milliseconds. */
  DURATION_MS("duration[ms]", Kind.DURATION, 1_000_000),
  /** A duration in microseconds. */
  DURATION_US("duration[us]", Kind.DURATION, 1_000),
  /** A duration in nanoseconds. */
  DURATION_NS("duration[ns]", Kind.DURATION, 1);

  /** Units of one kind measure the same thing, and convert into each other. */
  public enum Kind {
    /** Numbers and booleans. */
    NUMBER,
    /** Dates and timestamps. */
    INSTANT,
    /** Times of day. */
    TIME,
    /** Durations. */
    DURATION
  }

  private final String title;
  private final Kind kind;
  private final long nanoseconds;

  Unit(String title, Kind kind, long nanoseconds) {
    this.title = title;
    this.kind = kind;
    this.nanoseconds = nanoseconds;
  }

  /** Returns the unit of a kind of time whose step is so many nanoseconds. */
  @Internal
  public static Unit of(Kind kind, long nanoseconds) {
    return Stream.of(values())
        .filter(unit -> unit.kind == kind && unit.nanoseconds == nanoseconds)
        .findFirst()
        .orElseThrow();
  }

  /** Reads what {@link #toString} writes. */
  @Internal
  public static Unit parse(String title) {
    return Stream.of(values())
        .filter(unit -> unit.title.equals(title))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("there is no unit '" + title + "'"));
  }

  /** Returns what the unit measures. */
  public Kind kind() {
    return kind;
  }

  /** Returns the length of one step of time, or 1 for numbers. */
  public long nanoseconds() {
    return nanoseconds;
  }

  /** Returns the fewest steps of another unit that last as long as so many of this one. */
  @Internal
  public BigInteger firstAtLeast(BigInteger steps, Unit other) {
    return new BigDecimal(steps)
        .multiply(BigDecimal.valueOf(nanoseconds))
        .divide(BigDecimal.valueOf(other.nanoseconds), 0, RoundingMode.CEILING)
        .toBigInteger();
  }

  /** Writes an integer of this unit for people: as a number, a boolean, or in ISO 8601. */
  public String format(long value) {
    try {
      return switch (this) {
        case NONE -> Long.toString(value);
        case BOOLEAN ->
            value == 0 || value == 1 ? Boolean.toString(value == 1) : Long.toString(value);
        case DATE -> LocalDate.ofEpochDay(value).toString();
        default -> formatTime(Duration.ofNanos(nanoseconds).multipliedBy(value));
      };
    } catch (DateTimeException | ArithmeticException _) {
      return Long.toString(value);
    }
  }

  /** Returns the name that files and messages use, such as "timestamp[ms]"; empty for none. */
  @Override
  public String toString() {
    return title;
  }

  private String formatTime(Duration time) {
    return switch (kind) {
      case INSTANT ->
          LocalDateTime.ofEpochSecond(time.getSeconds(), time.getNano(), ZoneOffset.UTC).toString();
      case TIME -> LocalTime.ofNanoOfDay(time.toNanos()).toString();
      default -> time.toString();
    };
  }
}
