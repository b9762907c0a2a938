package io.ghist.compute.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.compute.opencl.DeviceSort.Records;
import io.ghist.data.ColumnType;
import io.ghist.data.DeviceBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Records with random values in guarded buffers, and the checks against a sort on the host. */
final class HostRecords {
  /** The kind of record. */
  record Kind(ColumnType keyType, int valueBytes) {
    /** Returns what a sort needs to tell its tile's size for this kind. */
    Records empty(GuardedBuffers buffers) {
      return new HostRecords(buffers, this, new long[0]).onDevice();
    }
  }

  /** A key's bits, and a digest of its value's bytes. */
  record Entry(long key, long value) {}

  private final Kind kind;
  private final int count;
  private final DeviceBuffer keys;
  private final DeviceBuffer values;
  private final List<Entry> original;

  HostRecords(GuardedBuffers buffers, Kind kind, long[] keyBits) {
    this.kind = kind;
    count = keyBits.length;
    int keyBytes = kind.keyType.bytes();
    byte[] stored = new byte[count * keyBytes];
    for (int i = 0; i < stored.length; i++) {
      stored[i] = (byte) (keyBits[i / keyBytes] >>> (i % keyBytes * Byte.SIZE));
    }
    byte[] payload = new byte[count * kind.valueBytes];
    new SplittableRandom(count).nextBytes(payload);
    keys = buffers.of(stored);
    values = buffers.of(payload);
    original = entries(stored, payload);
  }

  /** Returns rows of the given lengths, with each row's keys drawn on their own. */
  static HostRecords ofRows(GuardedBuffers buffers, Kind kind, KeyPattern pattern, int... lengths) {
    SplittableRandom random = new SplittableRandom(Arrays.hashCode(lengths));
    long[] keys =
        IntStream.of(lengths)
            .mapToObj(length -> pattern.keys(kind.keyType, length, random))
            .flatMapToLong(Arrays::stream)
            .toArray();
    return new HostRecords(buffers, kind, keys);
  }

  static int[] pointers(int... lengths) {
    int[] pointers = IntStream.concat(IntStream.of(0), IntStream.of(lengths)).toArray();
    Arrays.parallelPrefix(pointers, Integer::sum);
    return pointers;
  }

  /** Returns 0 and the lengths around each power of two up to {@code most}. */
  static int[] lengthsAroundPowersOfTwo(int most) {
    return IntStream.iterate(1, power -> power <= most, power -> 2 * power)
        .flatMap(power -> IntStream.of(power - 1, power, power + 1))
        .distinct()
        .toArray();
  }

  static void assertSame(List<?> actual, List<?> expected, Object what) {
    int at = Arrays.mismatch(actual.toArray(), expected.toArray());
    if (at >= 0) {
      assertThat(actual.get(at))
          .as("%s: record %d of %d", what, at, expected.size())
          .isEqualTo(expected.get(at));
    }
  }

  Records onDevice() {
    Records records = Records.of(keys, kind.keyType, count);
    return kind.valueBytes == 0 ? records : records.withValues(values, kind.valueBytes);
  }

  Comparator<Entry> ascending() {
    return Comparator.comparing(Entry::key, KeyPattern.order(kind.keyType));
  }

  List<Entry> original() {
    return original;
  }

  List<Entry> current() {
    return entries(
        GuardedBuffers.bytes(keys, count * kind.keyType.bytes()),
        GuardedBuffers.bytes(values, count * kind.valueBytes));
  }

  /** Checks that each row is in order and has the pairs that it had. */
  void assertSorted(int[] pointers, Comparator<Entry> order, Object what) {
    assertSorted(original, pointers, order, what);
  }

  /** The same, where the rows had the records {@code before}. */
  void assertSorted(List<Entry> before, int[] pointers, Comparator<Entry> order, Object what) {
    List<Entry> actual = current();
    assertSame(actual, sortedRows(actual, pointers, order), what + ", order");
    Comparator<Entry> total = order.thenComparingLong(Entry::key).thenComparingLong(Entry::value);
    assertSame(
        sortedRows(actual, pointers, total), sortedRows(before, pointers, total), what + ", pairs");
  }

  /** Sorts each row stably. */
  static List<Entry> sortedRows(List<Entry> entries, int[] pointers, Comparator<Entry> order) {
    List<Entry> sorted = new ArrayList<>(entries);
    for (int row = 0; row + 1 < pointers.length; row++) {
      sorted.subList(pointers[row], pointers[row + 1]).sort(order);
    }
    return sorted;
  }

  private List<Entry> entries(byte[] stored, byte[] payload) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new Entry(
                    fold(stored, i, kind.keyType.bytes(), 256),
                    fold(payload, i, kind.valueBytes, 257)))
        .toList();
  }

  /** Reads an element's bytes as little-endian digits. */
  private static long fold(byte[] bytes, int element, int size, int base) {
    long number = 0;
    for (int i = size - 1; i >= 0; i--) {
      number = number * base + Byte.toUnsignedInt(bytes[element * size + i]);
    }
    return number;
  }
}
