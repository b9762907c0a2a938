package io.ghist.compute.opencl;

import static io.ghist.compute.opencl.KeyPattern.EXTREME;
import static io.ghist.compute.opencl.KeyPattern.RANDOM;
import static io.ghist.compute.opencl.KeyPattern.SKEWED;

import io.ghist.compute.opencl.DeviceSort.Arrangement;
import io.ghist.compute.opencl.DeviceSort.CooMethod;
import io.ghist.compute.opencl.DeviceSort.LongMethod;
import io.ghist.compute.opencl.DeviceSort.Radix;
import io.ghist.compute.opencl.DeviceSort.ShortMethod;
import io.ghist.compute.opencl.HostRecords.Kind;
import io.ghist.data.ColumnType;
import io.ghist.testing.TestDevices;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every sorting kernel once, at sizes that a simulator can check for races and stray accesses. */
@Tag("oclgrind")
class SortKernelsTest {
  private static final Kind PAIRS = new Kind(ColumnType.INT32, 4);

  private final DeviceSort sort = DeviceSort.on(TestDevices.openCl());
  private final int tile = new SortChecks(sort, PAIRS).tile();

  @ParameterizedTest
  @EnumSource
  void shortRows(ShortMethod method) {
    boolean quadratic = method == ShortMethod.INSERTION || method == ShortMethod.ODD_EVEN;
    new SortChecks(sort.using(method), PAIRS)
        .rows(RANDOM, 0, 1, 2, 7, 8, 33, 64, 40, quadratic ? 50 : tile - 1);
  }

  @ParameterizedTest
  @EnumSource
  void longRows(LongMethod method) {
    SortChecks check = new SortChecks(sort.using(method), PAIRS);
    check.rows(RANDOM, tile + 1, 3);
    check.rows(SKEWED, 2 * tile + 5);
  }

  @Test
  void wideRecords() {
    Kind wide = new Kind(ColumnType.INT64, 8);
    SortChecks check = new SortChecks(sort.using(LongMethod.ADAPTIVE_BUCKETS), wide);
    check.rows(EXTREME, 3, 100, check.tile() + 1);
  }

  @Test
  void bitonicList() {
    new SortChecks(sort, PAIRS).list(DeviceSort::bitonicSort, RANDOM, 2 * tile + 1);
  }

  @Test
  void radixTiles() {
    SortChecks check = new SortChecks(sort, PAIRS);
    check.radixTiles(new Radix(0, 32, 16, Arrangement.BLOCKED), SKEWED, tile + 3);
    check.radixTiles(new Radix(0, 32, 1, Arrangement.STRIPED), SKEWED, check.group() + 3);
  }

  @ParameterizedTest
  @EnumSource
  void coo(CooMethod method) {
    new SortChecks(sort.using(method), PAIRS).coo(RANDOM, 0, 1, 30, tile + 1, 2);
  }

  @Test
  void valuesOfAnOddSize() {
    new SortChecks(sort, new Kind(ColumnType.INT32, 3)).rows(RANDOM, 5, 70);
  }

  @Test
  void anOrderingThatContradictsItself() {
    new SortChecks(sort, PAIRS).rowsBy(ShortMethod.QUICK, "true", (_, _) -> 0, RANDOM, 13, 60, 2);
  }
}
