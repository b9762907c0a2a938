package io.ghist.smile;

import static java.time.ZoneOffset.UTC;

import io.ghist.data.Unit;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.Date;
import smile.data.type.DataType;

/** Turns Smile's dates and times into integers. Those with a zone count in UTC. */
final class Times {
  private Times() {}

  /** Returns the unit in which values of a type count, which is none unless they are times. */
  static Unit unit(DataType type) {
    return switch (type.id()) {
      case Date -> Unit.DATE;
      case Time -> Unit.TIME_NS;
      // Nanoseconds would reach only from the year 1677 to 2262.
      case DateTime -> Unit.TIMESTAMP_US;
      default -> Unit.NONE;
    };
  }

  /** Returns a value in the {@link #unit} of its column. */
  static long steps(String column, Object value) {
    try {
      return switch (value) {
        case LocalDate date -> date.toEpochDay();
        case LocalTime time -> time.toNanoOfDay();
        case OffsetTime time -> time.withOffsetSameInstant(UTC).toLocalTime().toNanoOfDay();
        case Instant instant -> micros(instant);
        case LocalDateTime time -> micros(time.toInstant(UTC));
        case ZonedDateTime time -> micros(time.toInstant());
        case OffsetDateTime time -> micros(time.toInstant());
        case java.sql.Date date -> date.toLocalDate().toEpochDay();
        case java.sql.Time time -> time.toLocalTime().toNanoOfDay();
        case Date timestamp -> micros(timestamp.toInstant());
        default -> throw Vectors.unusable(column, value, "which is no date or time");
      };
    } catch (ArithmeticException _) {
      throw Vectors.unusable(column, value, "which is more than 292,000 years from 1970");
    }
  }

  private static long micros(Instant instant) {
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), 1_000_000), instant.getNano() / 1000);
  }
}
