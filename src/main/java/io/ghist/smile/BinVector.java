package io.ghist.smile;

import io.ghist.index.ColumnBlocks;
import java.util.BitSet;
import smile.data.type.DataType;
import smile.data.type.StructField;
import smile.data.vector.NullableByteVector;
import smile.data.vector.NullableIntVector;
import smile.data.vector.NullableShortVector;
import smile.data.vector.ValueVector;

/** One feature's vector of bins, while threads fill different blocks of it. */
final class BinVector {
  private final StructField field;
  private final byte[] bytes;
  private final short[] shorts;
  private final int[] ints;

  /** A set bit for each null, and no words if there is none. */
  private final long[] nulls;

  BinVector(StructField field, int rows, boolean anyMissing) {
    this.field = field;
    DataType type = field.dtype();
    bytes = new byte[type.isByte() ? rows : 0];
    shorts = new short[type.isShort() ? rows : 0];
    ints = new int[type.isInt() ? rows : 0];
    nulls = new long[anyMissing ? Math.ceilDiv(rows, Long.SIZE) : 0];
  }

  /** Takes a block of {@link ColumnBlocks}. A null keeps the missing bin underneath. */
  void put(int at, int[] bins, int count) {
    if (bytes.length > 0) {
      for (int i = 0; i < count; i++) {
        bytes[at + i] = (byte) bins[i];
      }
    } else if (shorts.length > 0) {
      for (int i = 0; i < count; i++) {
        shorts[at + i] = (short) bins[i];
      }
    } else {
      System.arraycopy(bins, 0, ints, at, count);
    }
    if (nulls.length > 0) {
      ColumnBlocks.takeMissing(at, bins, count, nulls);
    }
  }

  ValueVector finish() {
    BitSet mask = new BitSet(bytes.length + shorts.length + ints.length);
    mask.or(BitSet.valueOf(nulls));
    return switch (field.dtype().id()) {
      case Byte -> new NullableByteVector(field, bytes, mask);
      case Short -> new NullableShortVector(field, shorts, mask);
      default -> new NullableIntVector(field, ints, mask);
    };
  }
}
