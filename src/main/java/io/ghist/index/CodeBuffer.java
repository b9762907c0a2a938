package io.ghist.index;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.ghist.support.Internal;
import java.lang.foreign.MemorySegment;

/** Moves unsigned codes of one width between memory and an {@code int[]}, many at a time. */
@Internal
public final class CodeBuffer {
  private static final int BLOCK = 4096;

  private final int bits;
  private final byte[] bytes;
  private final short[] shorts;

  public CodeBuffer(int bits) {
    this.bits = bits;
    bytes = new byte[bits == 8 ? BLOCK : 0];
    shorts = new short[bits == 16 ? BLOCK : 0];
  }

  /** Returns the code with all bits set, as {@link #read} gives it. */
  static int allOnes(int bits) {
    return (int) ((1L << bits) - 1);
  }

  /** Reads a single code. */
  static int get(MemorySegment codes, int bits, long index) {
    return switch (bits) {
      case 8 -> codes.get(JAVA_BYTE, index) & 0xFF;
      case 16 -> codes.getAtIndex(JAVA_SHORT_UNALIGNED, index) & 0xFFFF;
      default -> codes.getAtIndex(JAVA_INT_UNALIGNED, index);
    };
  }

  /** Reads {@code count} codes that lie {@code step} apart, to place {@code at} and on. */
  static void gather(
      MemorySegment codes, int bits, long index, int step, int count, int[] target, int at) {
    // In one method, the JIT leaves the loops of the widths that it has not yet seen unoptimised.
    switch (bits) {
      case 8 -> gatherBytes(codes, index, step, target, at, at + count);
      case 16 -> gatherShorts(codes, index, step, target, at, at + count);
      default -> gatherInts(codes, index, step, target, at, at + count);
    }
  }

  private static void gatherBytes(
      MemorySegment codes, long first, int step, int[] target, int from, int to) {
    long index = first;
    for (int i = from; i < to; i++, index += step) {
      target[i] = codes.get(JAVA_BYTE, index) & 0xFF;
    }
  }

  private static void gatherShorts(
      MemorySegment codes, long first, int step, int[] target, int from, int to) {
    long index = first;
    for (int i = from; i < to; i++, index += step) {
      target[i] = codes.getAtIndex(JAVA_SHORT_UNALIGNED, index) & 0xFFFF;
    }
  }

  private static void gatherInts(
      MemorySegment codes, long first, int step, int[] target, int from, int to) {
    long index = first;
    for (int i = from; i < to; i++, index += step) {
      target[i] = codes.getAtIndex(JAVA_INT_UNALIGNED, index);
    }
  }

  /** Reads {@code count} codes from {@code index} on to the start of {@code target}. */
  public void read(MemorySegment source, long index, int count, int[] target) {
    for (int done = 0, size; done < count; done += size) {
      size = Math.min(BLOCK, count - done);
      long at = (index + done) * (bits / Byte.SIZE);
      if (bits == 8) {
        MemorySegment.copy(source, JAVA_BYTE, at, bytes, 0, size);
        for (int i = 0; i < size; i++) {
          target[done + i] = bytes[i] & 0xFF;
        }
      } else if (bits == 16) {
        MemorySegment.copy(source, JAVA_SHORT_UNALIGNED, at, shorts, 0, size);
        for (int i = 0; i < size; i++) {
          target[done + i] = shorts[i] & 0xFFFF;
        }
      } else {
        MemorySegment.copy(source, JAVA_INT_UNALIGNED, at, target, done, size);
      }
    }
  }

  /** Writes the low bits of the first {@code count} codes, from {@code index} on. */
  public void write(int[] source, int count, MemorySegment target, long index) {
    for (int done = 0, size; done < count; done += size) {
      size = Math.min(BLOCK, count - done);
      long at = (index + done) * (bits / Byte.SIZE);
      if (bits == 8) {
        for (int i = 0; i < size; i++) {
          bytes[i] = (byte) source[done + i];
        }
        MemorySegment.copy(bytes, 0, target, JAVA_BYTE, at, size);
      } else if (bits == 16) {
        for (int i = 0; i < size; i++) {
          shorts[i] = (short) source[done + i];
        }
        MemorySegment.copy(shorts, 0, target, JAVA_SHORT_UNALIGNED, at, size);
      } else {
        MemorySegment.copy(source, done, target, JAVA_INT_UNALIGNED, at, size);
      }
    }
  }
}
