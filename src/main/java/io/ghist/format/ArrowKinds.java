package io.ghist.format;

import static java.util.Objects.checkIndex;
import static java.util.Objects.requireNonNull;

import io.ghist.data.ColumnType;
import io.ghist.data.Unit;
import io.ghist.format.ArrowKind.Categorical;
import io.ghist.format.ArrowKind.Numbers;
import io.ghist.format.ArrowKind.Other;
import io.ghist.format.ArrowKind.Scalar;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;

/** Decides how a field of a schema is read. The schema gives an extension type as its storage. */
final class ArrowKinds {
  /** Stops at damaged metadata in which a field contains itself. */
  static final int MAX_NESTING = 64;

  private static final int MAX_LIST_SIZE = 1 << 20;

  /** The length of each of Arrow's time units. */
  private static final long[] NANOSECONDS = {1_000_000_000, 1_000_000, 1_000, 1};

  private ArrowKinds() {}

  static ArrowKind of(Field field) {
    return of(field, 0);
  }

  private static ArrowKind of(Field field, int depth) {
    ArrowKind values = values(field, checkIndex(depth, MAX_NESTING));
    DictionaryEncoding encoding = field.dictionary();
    if (encoding == null) {
      return values;
    }
    if (!(values.decoded() instanceof Scalar || values.decoded() instanceof Categorical)) {
      return new Other("Dictionary of " + values.description());
    }
    Int index = encoding.indexType();
    ColumnType positions =
        index == null ? ColumnType.INT32 : IpcTypes.integer(index.bitWidth(), index.isSigned());
    return new ArrowKind.Coded(encoding.id(), positions, values, encoding.isOrdered());
  }

  private static ArrowKind values(Field field, int depth) {
    return switch (field.typeType()) {
      case Type.Int, Type.FloatingPoint ->
          new Numbers(requireNonNull(IpcTypes.ofValues(field)), Unit.NONE);
      case Type.Null -> new ArrowKind.Nulls();
      case Type.Bool -> new ArrowKind.Booleans();
      case Type.Decimal -> decimals((Decimal) requireNonNull(field.type(new Decimal())));
      case Type.Date ->
          ((Date) requireNonNull(field.type(new Date()))).unit() == DateUnit.DAY
              ? new Numbers(ColumnType.INT32, Unit.DATE)
              : new Numbers(ColumnType.INT64, Unit.TIMESTAMP_MS);
      case Type.Time -> {
        Time time = (Time) requireNonNull(field.type(new Time()));
        if (time.bitWidth() != (time.unit() < TimeUnit.MICROSECOND ? Integer.SIZE : Long.SIZE)) {
          throw new IllegalArgumentException("a time's width is not that of its unit");
        }
        yield times(time.bitWidth(), Unit.Kind.TIME, time.unit());
      }
      case Type.Timestamp -> {
        Timestamp timestamp = (Timestamp) requireNonNull(field.type(new Timestamp()));
        yield times(Long.SIZE, Unit.Kind.INSTANT, timestamp.unit());
      }
      case Type.Duration -> {
        Duration duration = (Duration) requireNonNull(field.type(new Duration()));
        yield times(Long.SIZE, Unit.Kind.DURATION, duration.unit());
      }
      case Type.Utf8 -> new ArrowKind.Strings(ColumnType.INT32);
      case Type.LargeUtf8 -> new ArrowKind.Strings(ColumnType.INT64);
      case Type.Utf8View -> new ArrowKind.StringViews();
      case Type.RunEndEncoded -> runs(child(field, 0, depth), child(field, 1, depth));
      case Type.FixedSizeList -> lists(field, depth);
      case Type.Map -> {
        MapColumn.Types types = IpcTypes.mapOf(field);
        yield types == null ? other(field) : new ArrowKind.Maps(types);
      }
      default -> other(field);
    };
  }

  private static ArrowKind child(Field field, int index, int depth) {
    return of(field.children(checkIndex(index, field.childrenLength())), depth + 1);
  }

  private static ArrowKind decimals(Decimal type) {
    return switch (type.bitWidth()) {
      case 32, 64, 128, 256 -> new ArrowKind.Decimals(type.bitWidth() / Byte.SIZE, type.scale());
      default -> throw new IllegalArgumentException("no decimal has " + type.bitWidth() + " bits");
    };
  }

  private static ArrowKind times(int bits, Unit.Kind kind, short unit) {
    return new Numbers(IpcTypes.integer(bits, true), Unit.of(kind, NANOSECONDS[unit]));
  }

  private static ArrowKind runs(ArrowKind ends, ArrowKind values) {
    if (!(ends instanceof Numbers numbers) || numbers.type().valueType().isFloat()) {
      throw new IllegalArgumentException("run ends are no integers");
    }
    return values instanceof Other || values instanceof ArrowKind.Maps
        ? new Other("RunEndEncoded " + values.description())
        : new ArrowKind.Runs(numbers, values);
  }

  private static ArrowKind lists(Field field, int depth) {
    int size = ((FixedSizeList) requireNonNull(field.type(new FixedSizeList()))).listSize();
    ArrowKind element = child(field, 0, depth);
    return element.decoded() instanceof Scalar && size > 0 && size <= MAX_LIST_SIZE
        ? new ArrowKind.Lists(size, element)
        : other(field);
  }

  private static ArrowKind other(Field field) {
    return new Other(Type.name(field.typeType()).replace("_", ""));
  }
}
