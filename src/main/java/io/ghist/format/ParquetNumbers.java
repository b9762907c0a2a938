package io.ghist.format;

import static io.ghist.data.ColumnType.FLOAT16;
import static io.ghist.data.ColumnType.FLOAT32;
import static io.ghist.data.ColumnType.FLOAT64;
import static io.ghist.data.ColumnType.INT32;
import static io.ghist.data.ColumnType.INT64;
import static io.ghist.data.ColumnType.UINT8;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import io.ghist.data.ColumnType;
import io.ghist.data.Unit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet leaf column of numbers, booleans or times, and the type that it is read as.
 *
 * @param units the units to try. The first that holds all values exactly is taken. Of several, the
 *     last is the one that integers are stored in.
 */
record ParquetNumbers(ColumnSchema column, ColumnType type, List<Unit> units) {
  /** Returns null for other columns. The declared unit is the one that Arrow had. */
  static @Nullable ParquetNumbers of(ColumnSchema column, Unit declared) {
    return switch (column.logicalType()) {
      case null -> unannotated(column, declared);
      case LogicalType.IntType integer ->
          integers(column, IpcTypes.integer(integer.bitWidth(), integer.isSigned()), declared);
      case LogicalType.Float16Type _ -> of(column, FLOAT16, Unit.NONE);
      case LogicalType.DecimalType _ -> of(column, FLOAT64, Unit.NONE);
      // Arrow's dates of 64 bits count milliseconds.
      case LogicalType.DateType _ ->
          declared == Unit.TIMESTAMP_MS
              ? of(column, INT64, declared)
              : of(column, INT32, Unit.DATE);
      case LogicalType.TimeType time -> times(column, Unit.Kind.TIME, time.unit(), declared);
      case LogicalType.TimestampType time when column.type() == PhysicalType.INT64 ->
          times(column, Unit.Kind.INSTANT, time.unit(), declared);
      default -> null;
    };
  }

  int leaf() {
    return column.columnIndex();
  }

  boolean isPlain() {
    return units.getFirst() == Unit.NONE;
  }

  @Override
  public String toString() {
    return (column.type() == PhysicalType.INT96 ? "INT96 " : "")
        + (isPlain() ? type : units.getFirst());
  }

  private static ParquetNumbers of(ColumnSchema column, ColumnType type, Unit... units) {
    return new ParquetNumbers(column, type, List.of(units));
  }

  private static @Nullable ParquetNumbers unannotated(ColumnSchema column, Unit declared) {
    return switch (column.type()) {
      case BOOLEAN -> of(column, UINT8, Unit.BOOLEAN);
      case INT32 -> of(column, INT32, Unit.NONE);
      case INT64 -> integers(column, INT64, declared);
      case FLOAT -> of(column, FLOAT32, Unit.NONE);
      case DOUBLE -> of(column, FLOAT64, Unit.NONE);
      // Nanoseconds end in 2262, and warehouses mark open periods with the year 9999.
      case INT96 -> {
        Unit first = declared.kind() == Unit.Kind.INSTANT ? declared : Unit.TIMESTAMP_NS;
        yield of(column, INT64, first, Unit.TIMESTAMP_US);
      }
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> null;
    };
  }

  private static ParquetNumbers integers(ColumnSchema column, ColumnType type, Unit declared) {
    boolean duration = type == INT64 && declared.kind() == Unit.Kind.DURATION;
    return of(column, type, duration ? declared : Unit.NONE);
  }

  /** Parquet has no seconds, so Arrow stores those as milliseconds. */
  private static ParquetNumbers times(
      ColumnSchema column, Unit.Kind kind, LogicalType.TimeUnit step, Unit declared) {
    Unit stored =
        Unit.of(
            kind,
            switch (step) {
              case MILLIS -> 1_000_000;
              case MICROS -> 1_000;
              case NANOS -> 1;
            });
    ColumnType type = column.type() == PhysicalType.INT32 ? INT32 : INT64;
    return declared.kind() == kind && declared.nanoseconds() > stored.nanoseconds()
        ? of(column, type, declared, stored)
        : of(column, type, stored);
  }
}
