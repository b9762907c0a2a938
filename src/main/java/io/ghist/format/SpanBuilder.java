package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.data.ColumnType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Collects one thread's numbers from one block of text after another. */
final class SpanBuilder {
  private final Spans target;
  private final Scratch scratch;
  private Span claimed = new Span(ColumnType.INT32, MemorySegment.NULL);
  private long[] numbers = new long[1 << 10];
  private int[] narrow = {};
  private int size;

  SpanBuilder(Spans target, Scratch scratch) {
    this.target = target;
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

  /** Claims the next places of the target, for the bits of an 8-byte type or for int32. */
  void claim(ColumnType type) {
    claimed = target.extend(type, size, scratch);
  }

  /** As {@link #claim}, for numbers from 0 to {@code largest}, in 4 bytes each if they fit. */
  void claimUpTo(long largest) {
    claim(largest > Integer.MAX_VALUE ? ColumnType.INT64 : ColumnType.INT32);
  }

  /** Moves the numbers to the places that were claimed. */
  void store() {
    if (claimed.type() == ColumnType.INT32) {
      narrow = narrow.length < size ? new int[numbers.length] : narrow;
      for (int i = 0; i < size; i++) {
        narrow[i] = (int) numbers[i];
      }
      MemorySegment.copy(narrow, 0, claimed.bytes(), JAVA_INT_UNALIGNED, 0, size);
    } else {
      MemorySegment.copy(numbers, 0, claimed.bytes(), JAVA_LONG_UNALIGNED, 0, size);
    }
    size = 0;
  }
}
