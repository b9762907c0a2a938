package io.ghist.compute;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Memory whose items are read and written at scattered places.
 *
 * <p>Until the JIT has optimised a loop, an access to a segment takes many times as long as one to
 * a buffer. A buffer ends at 2 GB, though, and choosing among several would let half as many cache
 * misses overlap. So larger memory stays a segment, whose slow start is then a small share.
 */
public final class Scattered {
  private static final long MAX_BUFFER = Integer.MAX_VALUE - Long.BYTES;

  private final MemorySegment memory;
  private final @Nullable ByteBuffer buffer;

  public Scattered(MemorySegment memory) {
    this.memory = memory;
    boolean fits = memory.isNative() && memory.byteSize() <= MAX_BUFFER;
    buffer = fits ? memory.asByteBuffer().order(ByteOrder.nativeOrder()) : null;
  }

  /** Reads the int32 at each of {@code count} places. */
  public void get(long[] places, int count, int[] items) {
    if (buffer != null) {
      get(buffer, places, count, items);
    } else {
      get(memory, places, count, items);
    }
  }

  void put(long[] places, int count, int[] items) {
    if (buffer != null) {
      put(buffer, places, count, items);
    } else {
      put(memory, places, count, items);
    }
  }

  void put(long[] places, int count, long[] items) {
    if (buffer != null) {
      put(buffer, places, count, items);
    } else {
      put(memory, places, count, items);
    }
  }

  private static void get(ByteBuffer memory, long[] at, int count, int[] items) {
    for (int i = 0; i < count; i++) {
      items[i] = memory.getInt((int) at[i] * Integer.BYTES);
    }
  }

  private static void get(MemorySegment memory, long[] at, int count, int[] items) {
    for (int i = 0; i < count; i++) {
      items[i] = memory.getAtIndex(JAVA_INT_UNALIGNED, at[i]);
    }
  }

  private static void put(ByteBuffer memory, long[] at, int count, int[] items) {
    for (int i = 0; i < count; i++) {
      memory.putInt((int) at[i] * Integer.BYTES, items[i]);
    }
  }

  private static void put(MemorySegment memory, long[] at, int count, int[] items) {
    for (int i = 0; i < count; i++) {
      memory.setAtIndex(JAVA_INT_UNALIGNED, at[i], items[i]);
    }
  }

  private static void put(ByteBuffer memory, long[] at, int count, long[] items) {
    for (int i = 0; i < count; i++) {
      memory.putLong((int) at[i] * Long.BYTES, items[i]);
    }
  }

  private static void put(MemorySegment memory, long[] at, int count, long[] items) {
    for (int i = 0; i < count; i++) {
      memory.setAtIndex(JAVA_LONG_UNALIGNED, at[i], items[i]);
    }
  }
}
