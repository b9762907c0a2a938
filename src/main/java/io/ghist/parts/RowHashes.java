package io.ghist.parts;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Hashes each row of a block by its values alone, whichever block the row falls into. */
final class RowHashes {
  private static final long GOLDEN = 0x9E37_79B9_7F4A_7C15L;

  private RowHashes() {}

  /** Returns the sum of the rows' hashes. */
  static long sum(Heading heading, Block block) {
    long[] hashes = new long[block.rows()];
    long[] values = new long[block.rows()];
    if (heading.vector() != null) {
      hashVectors(block.vectors(), hashes);
    }
    for (int field = 0; field < heading.fields().size(); field++) {
      read(block.chunk(field).values(), heading.fields().get(field).type().bytes(), values);
      List<String> texts = block.texts().get(field);
      if (!texts.isEmpty()) {
        long[] ofTexts = texts.stream().mapToLong(RowHashes::hash).toArray();
        Arrays.setAll(values, row -> ofTexts[(int) values[row]]);
      }
      long[] validity = block.validity()[field];
      for (int row = 0; validity != null && row < values.length; row++) {
        values[row] = (validity[row / Long.SIZE] >>> row & 1) == 0 ? GOLDEN : values[row];
      }
      for (int row = 0; row < values.length; row++) {
        hashes[row] = mix(hashes[row], values[row]);
      }
    }
    return Arrays.stream(hashes).map(hash -> mix(mix(hash, 0), 0)).sum();
  }

  private static void read(MemorySegment cells, int bytes, long[] values) {
    switch (bytes) {
      case 1 -> Arrays.setAll(values, row -> cells.get(JAVA_BYTE, row));
      case 2 -> Arrays.setAll(values, row -> cells.getAtIndex(JAVA_SHORT_UNALIGNED, row));
      case 4 -> {
        int[] ints = cells.asSlice(0, (long) bytes * values.length).toArray(JAVA_INT_UNALIGNED);
        for (int row = 0; row < ints.length; row++) {
          values[row] = ints[row];
        }
      }
      default -> MemorySegment.copy(cells, JAVA_LONG_UNALIGNED, 0, values, 0, values.length);
    }
  }

  private static void hashVectors(Vectors vectors, long[] hashes) {
    double[] values = vectors.values();
    if (vectors.isSparse()) {
      for (int row = 0, at = 0; row < hashes.length; row++) {
        for (; at < vectors.ends()[row]; at++) {
          hashes[row] = mix(hashes[row], entry(vectors.indices()[at], values[at]));
        }
      }
      return;
    }
    for (int element = 0, at = 0; element < vectors.width(); element++) {
      for (int row = 0; row < hashes.length; row++) {
        hashes[row] = mix(hashes[row], entry(element, values[at++]));
      }
    }
  }

  private static long entry(int element, double value) {
    return Double.doubleToRawLongBits(value) + GOLDEN * (element + 1L);
  }

  private static long hash(String text) {
    long hash = GOLDEN + 1;
    for (int i = 0; i < text.length(); i++) {
      hash = mix(hash, text.charAt(i));
    }
    return hash;
  }

  private static long mix(long hash, long value) {
    return (Long.rotateLeft(hash, 29) ^ value) * GOLDEN;
  }
}
