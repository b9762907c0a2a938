package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.ghist.data.ColumnType;
import java.lang.foreign.MemorySegment;

/** Numbers of one type that lie side by side. */
record Span(ColumnType type, MemorySegment bytes) {
  long size() {
    return bytes.byteSize() / type.bytes();
  }

  Span slice(long from, long count) {
    return new Span(type, bytes.asSlice(from * type.bytes(), count * type.bytes()));
  }

  /** Puts what {@link #get} returns into an array, for all numbers. It overwrites {@code room}. */
  void copyTo(long[] numbers, int[] room) {
    int count = (int) size();
    if (type.bytes() == Long.BYTES) {
      MemorySegment.copy(bytes, JAVA_LONG_UNALIGNED, 0, numbers, 0, count);
    } else if (type == ColumnType.INT32) {
      MemorySegment.copy(bytes, JAVA_INT_UNALIGNED, 0, room, 0, count);
      widen(room, numbers, count);
    } else {
      for (int i = 0; i < count; i++) {
        numbers[i] = get(i);
      }
    }
  }

  /** Returns an integer, or the bits of a float. A uint64 above 2^63-1 comes out negative. */
  long get(long i) {
    if (type == ColumnType.INT32) {
      return bytes.getAtIndex(JAVA_INT_UNALIGNED, i);
    }
    return switch (type) {
      case INT8 -> bytes.get(JAVA_BYTE, i);
      case UINT8 -> Byte.toUnsignedLong(bytes.get(JAVA_BYTE, i));
      case INT16, FLOAT16 -> bytes.getAtIndex(JAVA_SHORT_UNALIGNED, i);
      case UINT16 -> Short.toUnsignedLong(bytes.getAtIndex(JAVA_SHORT_UNALIGNED, i));
      case INT32, FLOAT32 -> bytes.getAtIndex(JAVA_INT_UNALIGNED, i);
      case UINT32 -> Integer.toUnsignedLong(bytes.getAtIndex(JAVA_INT_UNALIGNED, i));
      case INT64, UINT64, FLOAT64 -> bytes.getAtIndex(JAVA_LONG_UNALIGNED, i);
    };
  }

  private static void widen(int[] ints, long[] longs, int count) {
    for (int i = 0; i < count; i++) {
      longs[i] = ints[i];
    }
  }
}
