package io.ghist.compute.opencl;

import io.ghist.data.ColumnType;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Keys that trouble sorts, each given as its stored bits without sign extension. */
enum KeyPattern {
  RANDOM,
  SORTED,
  REVERSED,
  /** Sorted but for one pair of neighbours. */
  NEARLY_SORTED,
  CONSTANT,
  /** Half are one key, and the rest spread over every order of magnitude. */
  SKEWED,
  /** A narrow range under a long common prefix. */
  CLUSTERED,
  /** The ends of the type and the keys around zero, among them whatever a sort pads with. */
  EXTREME;

  /** The order of a type, stated on the numbers rather than as the kernels do. */
  static Comparator<Long> order(ColumnType type) {
    int unused = Long.SIZE - type.bytes() * Byte.SIZE;
    return switch (type) {
      case UINT8, UINT16, UINT32, UINT64 -> Long::compareUnsigned;
      case INT8, INT16, INT32, INT64 -> Comparator.comparingLong(bits -> bits << unused);
      case FLOAT16, FLOAT32, FLOAT64 ->
          Comparator.comparingLong(
              bits -> {
                long magnitude = (bits << unused) & Long.MAX_VALUE;
                return bits << unused < 0 ? -magnitude - 1 : magnitude;
              });
    };
  }

  long[] keys(ColumnType type, int count, SplittableRandom random) {
    long all = -1L >>> (Long.SIZE - type.bytes() * Byte.SIZE);
    long top = Long.highestOneBit(all);
    long common = random.nextLong() & all;
    long[] extremes = {0, 1, top - 2, top - 1, top, top + 1, all - 1, all};
    long[] keys = new long[count];
    for (int i = 0; i < count; i++) {
      long any = random.nextLong() & all;
      keys[i] =
          switch (this) {
            case CONSTANT -> common;
            case SKEWED ->
                random.nextBoolean() ? 77 : any >>> random.nextInt(type.bytes() * Byte.SIZE);
            case CLUSTERED -> common ^ (any & 0x1FF);
            case EXTREME -> extremes[random.nextInt(extremes.length)];
            default -> any;
          };
    }
    if (this == SORTED || this == NEARLY_SORTED || this == REVERSED) {
      Comparator<Long> order = this == REVERSED ? order(type).reversed() : order(type);
      keys = LongStream.of(keys).boxed().sorted(order).mapToLong(key -> key).toArray();
    }
    if (this == NEARLY_SORTED && count > 1) {
      int at = random.nextBoolean() ? count - 1 : random.nextInt(1, count);
      long key = keys[at];
      keys[at] = keys[at - 1];
      keys[at - 1] = key;
    }
    return keys;
  }
}
