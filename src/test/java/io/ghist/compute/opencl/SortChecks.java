package io.ghist.compute.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.compute.opencl.DeviceSort.Arrangement;
import io.ghist.compute.opencl.DeviceSort.Radix;
import io.ghist.compute.opencl.DeviceSort.Records;
import io.ghist.compute.opencl.DeviceSort.ShortMethod;
import io.ghist.compute.opencl.HostRecords.Entry;
import io.ghist.compute.opencl.HostRecords.Kind;
import io.ghist.data.DeviceBuffer;
import io.ghist.testing.TestDevices;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs one sort on one kind of record, in guarded buffers, and compares it with the host's. */
record SortChecks(DeviceSort sort, Kind kind, boolean descending) {
  SortChecks(DeviceSort sort, Kind kind) {
    this(sort, kind, false);
  }

  static GuardedBuffers buffers() {
    return new GuardedBuffers(TestDevices.openCl());
  }

  int tile() {
    return size(sort::tileLength);
  }

  int group() {
    return size(sort::groupSize);
  }

  void rows(KeyPattern pattern, int... lengths) {
    try (GuardedBuffers buffers = buffers()) {
      HostRecords records = HostRecords.ofRows(buffers, kind, pattern, lengths);
      int[] pointers = HostRecords.pointers(lengths);
      sort.sortRows(buffers.of(pointers), lengths.length, directed(records));
      records.assertSorted(pointers, order(records), pattern);
    }
  }

  void rowsBy(
      ShortMethod method,
      String ordering,
      Comparator<Entry> order,
      KeyPattern pattern,
      int... lengths) {
    try (GuardedBuffers buffers = buffers()) {
      HostRecords records = HostRecords.ofRows(buffers, kind, pattern, lengths);
      int[] pointers = HostRecords.pointers(lengths);
      sort.sortRowsBy(buffers.of(pointers), lengths.length, records.onDevice(), method, ordering);
      records.assertSorted(pointers, order, pattern);
      if (method == ShortMethod.INSERTION) {
        List<Entry> stable = HostRecords.sortedRows(records.original(), pointers, order);
        HostRecords.assertSame(records.current(), stable, pattern);
      }
    }
  }

  void list(BiConsumer<DeviceSort, Records> method, KeyPattern pattern, int length) {
    try (GuardedBuffers buffers = buffers()) {
      HostRecords records = HostRecords.ofRows(buffers, kind, pattern, length);
      method.accept(sort, directed(records));
      records.assertSorted(HostRecords.pointers(length), order(records), pattern);
    }
  }

  /** Checks the exact output, and so stability. Only unsigned keys may have part of their bits. */
  void radixTiles(Radix radix, KeyPattern pattern, int length) {
    int group = group();
    int tile = group * radix.itemsPerWorkItem();
    try (GuardedBuffers buffers = buffers()) {
      HostRecords records = HostRecords.ofRows(buffers, kind, pattern, length);
      sort.radixSortTiles(directed(records), radix);

      int bits = radix.highBit() - radix.lowBit();
      Comparator<Entry> order =
          bits == kind.keyType().bytes() * Byte.SIZE
              ? records.ascending()
              : Comparator.comparingLong(e -> (e.key() >>> radix.lowBit()) & ((1L << bits) - 1));
      int stride = radix.output() == Arrangement.STRIPED ? group : 1;
      List<Entry> expected = new ArrayList<>();
      for (int start = 0; start < length; start += tile) {
        List<Entry> sorted =
            new ArrayList<>(records.original().subList(start, Math.min(start + tile, length)));
        sorted.sort(descending ? order.reversed() : order);
        for (int first = 0; first < stride; first++) {
          for (int rank = first; rank < sorted.size(); rank += stride) {
            expected.add(sorted.get(rank));
          }
        }
      }
      HostRecords.assertSame(records.current(), expected, pattern);
    }
  }

  /** Converts triples in random order whose rows have the given lengths. */
  void coo(KeyPattern pattern, int... lengths) {
    int[] rows = shuffledRows(lengths);
    try (GuardedBuffers buffers = buffers()) {
      HostRecords records = HostRecords.ofRows(buffers, kind, pattern, rows.length);
      int[] expected = HostRecords.pointers(lengths);
      try (DeviceBuffer pointers =
          sort.cooToCsr(buffers.of(rows), lengths.length, directed(records))) {
        assertThat(GuardedBuffers.ints(pointers, expected.length)).isEqualTo(expected);
      }
      records.assertSorted(byRow(records, rows), expected, order(records), pattern);
    }
  }

  /** Sorts triples whose rows are the extremes of an int, which include the padding's. */
  void triples(KeyPattern pattern, int length) {
    int[] names = {Integer.MIN_VALUE, -1, 0, Integer.MAX_VALUE};
    int[] lengths = {length / 4, length / 4, length / 4, length - 3 * (length / 4)};
    int[] rows = IntStream.of(shuffledRows(lengths)).map(row -> names[row]).toArray();
    try (GuardedBuffers buffers = buffers()) {
      HostRecords records = HostRecords.ofRows(buffers, kind, pattern, length);
      DeviceBuffer rowIndices = buffers.of(rows);
      sort.bitonicSort(rowIndices, directed(records));
      assertThat(GuardedBuffers.ints(rowIndices, length))
          .isEqualTo(IntStream.of(rows).sorted().toArray());
      records.assertSorted(
          byRow(records, rows), HostRecords.pointers(lengths), order(records), pattern);
    }
  }

  private static int[] shuffledRows(int[] lengths) {
    int[] rows =
        IntStream.range(0, lengths.length)
            .flatMap(row -> IntStream.range(0, lengths[row]).map(_ -> row))
            .toArray();
    SplittableRandom random = new SplittableRandom(rows.length);
    for (int i = 1; i < rows.length; i++) {
      int other = random.nextInt(i + 1);
      int row = rows[i];
      rows[i] = rows[other];
      rows[other] = row;
    }
    return rows;
  }

  private static List<Entry> byRow(HostRecords records, int[] rows) {
    return IntStream.range(0, rows.length)
        .boxed()
        .sorted(Comparator.comparingInt(i -> rows[i]))
        .map(records.original()::get)
        .toList();
  }

  private int size(Function<Records, Integer> question) {
    try (GuardedBuffers buffers = buffers()) {
      return question.apply(kind.empty(buffers));
    }
  }

  private Records directed(HostRecords records) {
    return descending ? records.onDevice().descending() : records.onDevice();
  }

  private Comparator<Entry> order(HostRecords records) {
    return descending ? records.ascending().reversed() : records.ascending();
  }
}
