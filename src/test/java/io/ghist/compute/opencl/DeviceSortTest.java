package io.ghist.compute.opencl;

import static io.ghist.compute.opencl.HostRecords.lengthsAroundPowersOfTwo;
import static io.ghist.data.ColumnType.FLOAT16;
import static io.ghist.data.ColumnType.FLOAT32;
import static io.ghist.data.ColumnType.FLOAT64;
import static io.ghist.data.ColumnType.INT32;
import static io.ghist.data.ColumnType.INT64;
import static io.ghist.data.ColumnType.UINT32;
import static io.ghist.data.ColumnType.UINT64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.ghist.compute.opencl.DeviceSort.Arrangement;
import io.ghist.compute.opencl.DeviceSort.CooMethod;
import io.ghist.compute.opencl.DeviceSort.LongMethod;
import io.ghist.compute.opencl.DeviceSort.Radix;
import io.ghist.compute.opencl.DeviceSort.Records;
import io.ghist.compute.opencl.DeviceSort.ShortMethod;
import io.ghist.compute.opencl.HostRecords.Entry;
import io.ghist.compute.opencl.HostRecords.Kind;
import io.ghist.data.ColumnType;
import io.ghist.data.DeviceBuffer;
import io.ghist.testing.TestDevices;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each size of key and value is a program to build, so the tests share a few of them. */
class DeviceSortTest {
  private static final Kind PAIRS = new Kind(INT32, 4);
  private static final Kind WIDE_PAIRS = new Kind(INT64, 8);
  private static final Kind KEYS = new Kind(FLOAT32, 0);

  private final DeviceSort sort = DeviceSort.on(TestDevices.openCl());

  @ParameterizedTest
  @EnumSource
  void everyShortMethodSortsRowsUpToATile(ShortMethod method) {
    for (Kind kind : List.of(PAIRS, WIDE_PAIRS, KEYS)) {
      SortChecks check = new SortChecks(sort.using(method), kind);
      for (KeyPattern pattern : KeyPattern.values()) {
        check.rows(pattern, lengthsAroundPowersOfTwo(check.tile()));
      }
      check.rows(KeyPattern.RANDOM, new SplittableRandom(1).ints(2000, 0, 40).toArray());
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyLongMethodSortsRowsOfManyTiles(LongMethod method) {
    for (Kind kind : List.of(PAIRS, WIDE_PAIRS, KEYS)) {
      SortChecks check = new SortChecks(sort.using(method), kind);
      int tile = check.tile();
      for (KeyPattern pattern : KeyPattern.values()) {
        check.rows(pattern, tile + 1, 0, 2 * tile - 1, 2 * tile, 5, 2 * tile + 1, 7 * tile + 3);
        check.list(DeviceSort::sort, pattern, 16 * tile + 1);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void sortsListsOfEveryAwkwardLength(KeyPattern pattern) {
    for (Kind kind : List.of(PAIRS, KEYS)) {
      SortChecks check = new SortChecks(sort, kind);
      for (int length : lengthsAroundPowersOfTwo(4 * check.tile())) {
        check.list(DeviceSort::sort, pattern, length);
        check.list(DeviceSort::bitonicSort, pattern, length);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RANDOM", "REVERSED", "EXTREME"})
  void bitonicSortTakesSeveralLaunchesForTheLongestStrides(KeyPattern pattern) {
    SortChecks check = new SortChecks(sort, PAIRS);
    check.list(DeviceSort::bitonicSort, pattern, 33 * check.tile() + 7);
  }

  @ParameterizedTest
  @EnumSource
  void bitonicSortOrdersTriplesByRowThenColumn(KeyPattern pattern) {
    SortChecks check = new SortChecks(sort, PAIRS);
    for (int length : lengthsAroundPowersOfTwo(2 * check.tile())) {
      check.triples(pattern, length);
    }
  }

  @ParameterizedTest
  @EnumSource
  void sortsEveryTypeInBothDirections(ColumnType type) {
    Kind kind = new Kind(type, type.bytes() == 8 ? 8 : 4);
    for (boolean descending : List.of(false, true)) {
      SortChecks check = new SortChecks(sort.using(LongMethod.ADAPTIVE_BUCKETS), kind, descending);
      for (KeyPattern pattern : List.of(KeyPattern.RANDOM, KeyPattern.EXTREME)) {
        check.rows(pattern, 3, 100, check.tile() - 1, 3 * check.tile() + 1);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8, 12, 37})
  void valuesOfAnySizeFollowTheirKeys(int valueBytes) {
    SortChecks check = new SortChecks(sort, new Kind(INT32, valueBytes));
    check.rows(KeyPattern.SKEWED, 0, 3, 100, 2 * check.tile() + 1);
    check.coo(KeyPattern.RANDOM, 7, 0, 300);
    check.coo(KeyPattern.RANDOM, 0);
  }

  @ParameterizedTest
  @EnumSource(names = {"RANDOM", "SKEWED"})
  void sortsARowOfAMillionAmongShortOnes(KeyPattern pattern) {
    int[] lengths = new SplittableRandom(2).ints(1000, 0, 200).toArray();
    lengths[400] = 1_000_000;
    new SortChecks(sort, PAIRS).rows(pattern, lengths);
  }

  @ParameterizedTest
  @EnumSource
  void everyShortMethodSortsBucketsAndTheTilesOfAMerge(ShortMethod method) {
    SortChecks check = new SortChecks(sort.using(method), PAIRS);
    check.rows(KeyPattern.SKEWED, 2 * check.tile() + 1, 17 * check.tile());
  }

  @Test
  void onlyRowsAndBucketsTakeTheRadixSortByDefault() {
    try (GuardedBuffers buffers = SortChecks.buffers()) {
      Records pairs = PAIRS.empty(buffers);
      SortTuning tuning = SortTuning.MEASURED;
      assertThat(tuning.forShortRows(pairs, 4096)).isEqualTo(ShortMethod.RADIX);
      assertThat(tuning.forTilesOfLongRows(pairs, 4096)).isEqualTo(ShortMethod.MERGE);
      assertThat(tuning.with(ShortMethod.RADIX).forTilesOfLongRows(pairs, 4096))
          .isEqualTo(ShortMethod.RADIX);
    }
  }

  @Test
  void leavesOrderedRowsAsTheyAre() {
    int tile = new SortChecks(sort, PAIRS).tile();
    int[] lengths = {100, tile, 3 * tile, 40 * tile};
    try (GuardedBuffers buffers = SortChecks.buffers()) {
      // Quicksort and the buckets would shuffle the values of equal keys.
      HostRecords records = HostRecords.ofRows(buffers, PAIRS, KeyPattern.CONSTANT, lengths);
      sort.using(ShortMethod.QUICK)
          .sortRows(buffers.of(HostRecords.pointers(lengths)), lengths.length, records.onDevice());
      HostRecords.assertSame(records.current(), records.original(), "unchanged");
    }
  }

  @Test
  void findsASingleDescentBetweenTwoTiles() {
    int tile = new SortChecks(sort, PAIRS).tile();
    long[] keys = IntStream.range(0, 2 * tile).mapToLong(i -> i % tile).toArray();
    try (GuardedBuffers buffers = SortChecks.buffers()) {
      HostRecords records = new HostRecords(buffers, PAIRS, keys);
      sort.sort(records.onDevice());
      records.assertSorted(HostRecords.pointers(keys.length), records.ascending(), "two ramps");
    }
  }

  @ParameterizedTest
  @EnumSource
  void radixSortIsStableForEveryTypeAndDirection(ColumnType type) {
    Radix radix = new Radix(0, type.bytes() * Byte.SIZE, 16, Arrangement.BLOCKED);
    for (boolean descending : List.of(false, true)) {
      SortChecks check = new SortChecks(sort, new Kind(type, 4), descending);
      for (KeyPattern pattern : KeyPattern.values()) {
        check.radixTiles(radix, pattern, 2 * check.tile() - 1);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1, STRIPED, 4", "2, BLOCKED, 0", "4, STRIPED, 8", "8, BLOCKED, 4", "16, STRIPED, 0"})
  void radixSortTakesEveryTileAndArrangement(int items, Arrangement output, int valueBytes) {
    SortChecks check = new SortChecks(sort, new Kind(INT32, valueBytes));
    for (int length : lengthsAroundPowersOfTwo(2 * items * check.group())) {
      check.radixTiles(new Radix(0, 32, items, output), KeyPattern.SKEWED, length);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "0, 1", "3, 10", "5, 32", "31, 32", "29, 47", "57, 64"})
  void radixSortLooksOnlyAtItsBits(int lowBit, int highBit) {
    Kind kind = new Kind(highBit > 32 ? UINT64 : UINT32, 4);
    for (boolean descending : List.of(false, true)) {
      SortChecks check = new SortChecks(sort, kind, descending);
      Radix radix = new Radix(lowBit, highBit, 16, Arrangement.BLOCKED);
      check.radixTiles(radix, KeyPattern.RANDOM, check.tile() + 77);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"INSERTION", "QUICK"})
  void workItemSortsFollowTheCallersOrdering(ShortMethod method) {
    Comparator<Entry> byMagnitude = Comparator.comparingLong(e -> Math.abs((long) (int) e.key()));
    SortChecks check = new SortChecks(sort, PAIRS);
    for (KeyPattern pattern : KeyPattern.values()) {
      check.rowsBy(method, "abs(a) < abs(b)", byMagnitude, pattern, lengthsAroundPowersOfTwo(512));
    }
  }

  @Test
  void anOrderingSeesFloatsAndWideIntegersExactly() {
    Comparator<Entry> halves = Comparator.comparing(e -> Float.float16ToFloat((short) e.key()) > 1);
    Comparator<Entry> doubles = Comparator.comparing(e -> Double.longBitsToDouble(e.key()) > 1);
    Comparator<Entry> odd = Comparator.comparingLong(e -> e.key() & 1);
    String aboveOne = "(a > 1) < (b > 1)";
    ShortMethod method = ShortMethod.INSERTION;
    new SortChecks(sort, new Kind(FLOAT16, 0))
        .rowsBy(method, aboveOne, halves, KeyPattern.RANDOM, 300);
    new SortChecks(sort, new Kind(FLOAT64, 0))
        .rowsBy(method, aboveOne, doubles, KeyPattern.RANDOM, 300);
    new SortChecks(sort, new Kind(UINT64, 0))
        .rowsBy(method, "a % 2 < b % 2", odd, KeyPattern.RANDOM, 300);
  }

  @ParameterizedTest
  @EnumSource
  void turnsCooIntoCsr(CooMethod method) {
    SortChecks check = new SortChecks(sort.using(method), PAIRS);
    for (KeyPattern pattern : KeyPattern.values()) {
      check.coo(pattern, 0, 1, 2, 0, 100, check.tile() + 1, 17 * check.tile(), 1, 0);
    }
    check.coo(KeyPattern.RANDOM, new SplittableRandom(3).ints(10_000, 0, 6).toArray());
    check.coo(KeyPattern.RANDOM, 0, 0, 0);
    check.coo(KeyPattern.RANDOM);
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 3, Integer.MAX_VALUE, Integer.MIN_VALUE})
  void refusesARowIndexOutOfRangeAndChangesNothing(int row) {
    try (GuardedBuffers buffers = SortChecks.buffers()) {
      HostRecords records = HostRecords.ofRows(buffers, PAIRS, KeyPattern.REVERSED, 4);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> sort.cooToCsr(buffers.of(2, 0, row, 0), 3, records.onDevice()))
          .withMessage("the row index of entry 2 must be at least 0 and below 3");
      assertThat(records.current()).isEqualTo(records.original());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 9, -1})
  void refusesBadRowPointersAndChangesNothing(int end) {
    try (GuardedBuffers buffers = SortChecks.buffers()) {
      HostRecords records = HostRecords.ofRows(buffers, PAIRS, KeyPattern.REVERSED, 8);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> sort.sortRows(buffers.of(0, 4, end), 2, records.onDevice()))
          .withMessageContaining("the pointers of row 1");
      assertThat(records.current()).isEqualTo(records.original());
    }
  }

  @Test
  void refusesArgumentsThatDoNotFit() {
    try (GuardedBuffers buffers = SortChecks.buffers()) {
      DeviceBuffer four = buffers.of(3, 2, 1, 0);
      Records keys = Records.of(four, INT32, 4);
      refuses(() -> Records.of(four, INT64, 4), "keys must have at least 32 bytes, not 16");
      refuses(() -> Records.of(four, INT32, -1), "count is -1");
      refuses(() -> keys.withValues(buffers.of(0), 4), "values must have at least 16 bytes");
      refuses(() -> keys.withValues(four, 4), "values must have a buffer of their own");
      refuses(() -> sort.sortRows(buffers.of(0, 4), 2, keys), "rowPointers must have at least 12");
      refuses(() -> sort.bitonicSort(four, Records.of(four, INT64, 2)), "must have 32 bits");
      refuses(() -> new Radix(0, 8, 3, Arrangement.BLOCKED), "itemsPerWorkItem is 3");
      refuses(
          () -> sort.radixSortTiles(keys, new Radix(0, 33, 4, Arrangement.BLOCKED)),
          "highBit is 33, but must be from 0 to 32");
      refuses(
          () -> sort.sortRowsBy(buffers.of(0, 4), 1, keys, ShortMethod.RADIX, "a < b"),
          "must be INSERTION or QUICK");
    }
  }

  private static void refuses(Runnable call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message);
  }
}
