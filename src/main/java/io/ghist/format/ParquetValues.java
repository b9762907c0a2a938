package io.ghist.format;

import dev.hardwood.metadata.LogicalType;
import io.ghist.data.ColumnType;
import io.ghist.data.Unit;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntConsumer;

/** Converts one page of a leaf column from Parquet's physical type to a column type. */
final class ParquetValues {
  private static final long MICROSECONDS_PER_DAY = 86_400_000_000L;
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  private final ParquetPage page;
  private final ParquetNumbers numbers;
  private final int count;

  private ParquetValues(ParquetPage page, ParquetNumbers numbers) {
    this.page = page;
    this.numbers = numbers;
    count = page.size();
  }

  /**
   * Returns a value for each slot, on the heap.
   *
   * @throws ParquetMisfit if the type or the unit cannot hold one exactly
   */
  static MemorySegment of(ParquetPage page, ParquetNumbers numbers, Unit unit) {
    return new ParquetValues(page, numbers).convert(unit);
  }

  private MemorySegment convert(Unit unit) {
    LogicalType logical = numbers.column().logicalType();
    if (logical instanceof LogicalType.DecimalType decimal) {
      return decimals(decimal.scale());
    }
    if (logical instanceof LogicalType.DateType && unit != Unit.DATE) {
      return daysAs(unit);
    }
    long divisor = unit.nanoseconds() / numbers.units().getLast().nanoseconds();
    return switch (numbers.column().type()) {
      case FLOAT -> MemorySegment.ofArray(page.ints());
      case DOUBLE -> MemorySegment.ofArray(page.longs());
      case BOOLEAN -> narrowed(ColumnType.UINT8);
      case INT32 ->
          numbers.type().bytes() < Integer.BYTES ? narrowed(numbers.type()) : ints(divisor);
      case INT64 -> longs(divisor);
      case INT96 -> julianTimestamps(unit);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> halves();
    };
  }

  private MemorySegment narrowed(ColumnType type) {
    int[] stored = page.ints();
    long min = type.keys().low();
    long max = type.keys().high();
    int size = type.bytes();
    byte[] bytes = new byte[count * size];
    for (int i = 0; i < count; i++) {
      int value = stored[i];
      if (value < min || value > max) {
        throw misfit(
            "has the value "
                + value
                + ", though its type is "
                + type
                + "; save it in a wider type");
      }
      // Of a single byte, the second store replaces the first.
      bytes[i * size + size - 1] = (byte) (value >> Byte.SIZE);
      bytes[i * size] = (byte) value;
    }
    return MemorySegment.ofArray(bytes);
  }

  private MemorySegment ints(long divisor) {
    int[] values = page.ints();
    if (divisor != 1) {
      forEachValue(i -> values[i] = (int) divideExactly(values[i], divisor));
    }
    return MemorySegment.ofArray(values);
  }

  private MemorySegment longs(long divisor) {
    long[] values = page.longs();
    if (divisor != 1) {
      forEachValue(i -> values[i] = divideExactly(values[i], divisor));
    }
    return MemorySegment.ofArray(values);
  }

  private MemorySegment daysAs(Unit unit) {
    int[] days = page.ints();
    long[] values = new long[count];
    long factor = Unit.DATE.nanoseconds() / unit.nanoseconds();
    forEachValue(i -> values[i] = days[i] * factor);
    return MemorySegment.ofArray(values);
  }

  private MemorySegment halves() {
    short[] values = new short[count];
    forEachValue(i -> values[i] = littleEndian(i).getShort());
    return MemorySegment.ofArray(values);
  }

  /** An INT96 is the nanoseconds into a day, then the number of that day. */
  private MemorySegment julianTimestamps(Unit unit) {
    long[] values = new long[count];
    try {
      forEachValue(
          i -> {
            ByteBuffer stored = littleEndian(i);
            values[i] = timestamp(stored.getInt(Long.BYTES), stored.getLong(0), unit);
          });
    } catch (ArithmeticException _) {
      throw misfit("has a time beyond the range of " + unit + "; round it to microseconds");
    }
    return MemorySegment.ofArray(values);
  }

  private long timestamp(int day, long nanoseconds, Unit unit) {
    long micros =
        Math.addExact(
            Math.multiplyExact(MICROSECONDS_PER_DAY, day), Math.floorDiv(nanoseconds, 1_000));
    // Spark lets its last years wrap around when it moves the epoch, and this wraps them back.
    micros -= JULIAN_DAY_OF_1970 * MICROSECONDS_PER_DAY;
    long rest = Math.floorMod(nanoseconds, 1_000);
    return unit == Unit.TIMESTAMP_NS
        ? Math.addExact(Math.multiplyExact(micros, 1_000), rest)
        : divideExactly(micros, unit.nanoseconds() / 1_000)
            + divideExactly(rest, unit.nanoseconds());
  }

  private MemorySegment decimals(int scale) {
    double[] values = new double[count];
    switch (numbers.column().type()) {
      case INT32 -> {
        int[] stored = page.ints();
        forEachValue(i -> values[i] = BigDecimal.valueOf(stored[i], scale).doubleValue());
      }
      case INT64 -> {
        long[] stored = page.longs();
        forEachValue(i -> values[i] = BigDecimal.valueOf(stored[i], scale).doubleValue());
      }
      default ->
          forEachValue(
              i -> values[i] = new BigDecimal(new BigInteger(bytes(i)), scale).doubleValue());
    }
    return MemorySegment.ofArray(values);
  }

  private byte[] bytes(int slot) {
    return page.entries().get(page.positions()[slot]);
  }

  private ByteBuffer littleEndian(int slot) {
    return ByteBuffer.wrap(bytes(slot)).order(ByteOrder.LITTLE_ENDIAN);
  }

  private ParquetMisfit misfit(String problem) {
    return new ParquetMisfit(numbers.column().fieldPath().elements().getFirst(), problem);
  }

  private void forEachValue(IntConsumer action) {
    for (int i = 0; i < count; i++) {
      if (!page.isNull(i)) {
        action.accept(i);
      }
    }
  }

  private long divideExactly(long value, long divisor) {
    if (value % divisor != 0) {
      throw misfit(
          "has times both too distant and too precise for 64 bits; round them to microseconds");
    }
    return value / divisor;
  }
}
