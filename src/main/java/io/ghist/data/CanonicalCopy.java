package io.ghist.data;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Copies a column into one chunk whose bytes depend on the values alone: nulls hold zero, NaNs are
 * alike, and there is a bitmap only if there is a null.
 */
@Internal
public final class CanonicalCopy {
  private static final int BLOCK = 4096;
  private static final int TASK_ROWS = 1 << 16;

  private CanonicalCopy() {}

  /** Copies all rows into an arena. */
  public static HostColumn of(HostColumn column, Arena arena, Job job) {
    return of(column, 0, column.rows(), bytes -> NativeMemory.allocate(arena, bytes), job);
  }

  /** Copies some rows into memory of the sizes that it asks for. */
  public static HostColumn of(
      HostColumn column, long row, long count, LongFunction<MemorySegment> memory, Job job) {
    ColumnType type = column.type();
    MemorySegment values = memory.apply(count * type.bytes());
    MemorySegment bitmap = bitmap(column, row, count, memory);
    job.forEach(
        Math.toIntExact(Math.ceilDiv(count, TASK_ROWS)),
        task -> {
          long from = (long) task * TASK_ROWS;
          int rows = (int) Math.min(TASK_ROWS, count - from);
          MemorySegment part = values.asSlice(from * type.bytes(), (long) rows * type.bytes());
          column.copyValues(row + from, rows, part);
          unifyNaNs(type, part, rows);
          if (bitmap != null) {
            clearNulls(type.bytes(), part, rows, bitmap.asSlice(from / Byte.SIZE));
          }
        });
    HostColumn.Chunk chunk = new HostColumn.Chunk(count, values.asReadOnly(), bitmap);
    return new HostColumn(column.name(), type, List.of(chunk)).meaning(column.meaning());
  }

  /** Returns the bitmap of some rows in whole words, or null if none of them is null. */
  static @Nullable MemorySegment bitmap(
      HostColumn column, long row, long count, LongFunction<MemorySegment> memory) {
    MemorySegment bitmap = null;
    long[] words = new long[BLOCK / 64];
    for (long done = 0; column.mayHaveNulls() && done < count; done += BLOCK) {
      int length = (int) Math.min(BLOCK, count - done);
      column.copyValidity(row + done, length, words);
      for (int word = 0; word * 64 < length; word++) {
        if (words[word] != -1) {
          if (bitmap == null) {
            bitmap = memory.apply(Math.ceilDiv(count, 64) * 8).fill((byte) -1);
          }
          bitmap.setAtIndex(JAVA_LONG_UNALIGNED, done / 64 + word, words[word]);
        }
      }
    }
    return bitmap == null ? null : bitmap.asReadOnly();
  }

  private static void clearNulls(int size, MemorySegment values, int rows, MemorySegment bitmap) {
    for (long word = 0; word * 64 < rows; word++) {
      for (long nulls = ~bitmap.getAtIndex(JAVA_LONG_UNALIGNED, word);
          nulls != 0;
          nulls &= nulls - 1) {
        values.asSlice((word * 64 + Long.numberOfTrailingZeros(nulls)) * size, size).fill((byte) 0);
      }
    }
  }

  private static void unifyNaNs(ColumnType type, MemorySegment values, int count) {
    for (int i = 0; type == ColumnType.FLOAT16 && i < count; i++) {
      if (Float.isNaN(Float.float16ToFloat(values.getAtIndex(JAVA_SHORT_UNALIGNED, i)))) {
        values.setAtIndex(JAVA_SHORT_UNALIGNED, i, Float.floatToFloat16(Float.NaN));
      }
    }
    for (int i = 0; type == ColumnType.FLOAT32 && i < count; i++) {
      if (Float.isNaN(values.getAtIndex(JAVA_FLOAT_UNALIGNED, i))) {
        values.setAtIndex(JAVA_FLOAT_UNALIGNED, i, Float.NaN);
      }
    }
    for (int i = 0; type == ColumnType.FLOAT64 && i < count; i++) {
      if (Double.isNaN(values.getAtIndex(JAVA_DOUBLE_UNALIGNED, i))) {
        values.setAtIndex(JAVA_DOUBLE_UNALIGNED, i, Double.NaN);
      }
    }
  }
}
