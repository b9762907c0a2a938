package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.data.ColumnType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Collects one thread's numbers from one block of text after another. */
final class SpanBuilder {
  private final Scratch scratch;
  private long[] numbers = new long[1 << 10];
  private int[] narrow = {};
  private int size;

  SpanBuilder(Scratch scratch) {
    this.scratch = scratch;
  }

  void add(long number) {
    if (size == numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * size);
    }
    numbers[size++] = number;
  }

  long get(int i) {
    return numbers[i];
  }

  int size() {
    return size;
  }

  /** Moves the numbers off the heap, as the bits of an 8-byte type. */
  Span take(ColumnType type) {
    MemorySegment bytes = scratch.allocate((long) size * Long.BYTES);
    MemorySegment.copy(numbers, 0, bytes, JAVA_LONG_UNALIGNED, 0, size);
    size = 0;
    return new Span(type, bytes);
  }

  /** Moves numbers from 0 to {@code largest} off the heap, in 4 bytes each if they fit. */
  Span takeUpTo(long largest) {
    if (largest > Integer.MAX_VALUE) {
      return take(ColumnType.INT64);
    }
    MemorySegment bytes = scratch.allocate((long) size * Integer.BYTES);
    narrow = narrow.length < size ? new int[numbers.length] : narrow;
    for (int i = 0; i < size; i++) {
      narrow[i] = (int) numbers[i];
    }
    MemorySegment.copy(narrow, 0, bytes, JAVA_INT_UNALIGNED, 0, size);
    size = 0;
    return new Span(ColumnType.INT32, bytes);
  }
}
