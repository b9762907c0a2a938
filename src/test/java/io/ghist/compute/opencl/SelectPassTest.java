package io.ghist.compute.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.compute.Features;
import io.ghist.compute.Grid;
import io.ghist.compute.Selection;
import io.ghist.compute.Selector;
import io.ghist.compute.Session;
import io.ghist.compute.SortedKeys;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.KeyRange;
import io.ghist.data.ValueType;
import io.ghist.support.Job;
import io.ghist.testing.Columns;
import io.ghist.testing.Shape;
import io.ghist.testing.TestDevices;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A build falls back on rounds where a selection is short of values, and so would not show it. */
class SelectPassTest {
  @ParameterizedTest
  @CsvSource({
    "NORMAL, 30000, 255, 0, 1000000000",
    "NORMAL, 30000, 255, 0.8, 400000",
    "SORTED, 9000, 2, 0, 1000000000",
    "ROUNDED, 30000, 64, 0.1, 1000000000",
    "CONSTANT, 5000, 16, 0, 1000000000",
    "NORMAL, 100, 700, 0, 1000000000",
    "NORMAL, 500, 16, 1, 1000000000"
  })
  void knowsTheValueAtEachRankAndTheNext(
      Shape shape, int rows, int ranks, double nulls, long memory) {
    SplittableRandom random = new SplittableRandom(rows);
    List<Features.Feature> features =
        Stream.generate(() -> Columns.random("x", ColumnType.FLOAT32, shape, rows, nulls, random))
            .limit(3)
            .map(column -> new Features.Feature(column, KeyRange.EMPTY))
            .toList();
    List<long[]> sorted =
        features.stream().map(each -> sortedKeys((HostColumn) each.column())).toList();
    List<Selector.Request> requests =
        IntStream.of(2, 0)
            .mapToObj(
                f ->
                    new Selector.Request(
                        f,
                        Grid.fit(
                            sorted.get(f), sorted.get(f).length, ColumnType.FLOAT32.keys(), 2048),
                        4))
            .toList();
    Selection[] found = new Selection[requests.size()];
    try (Session session =
        new OpenClBackend(TestDevices.openCl(), memory)
            .open(new Features(features, null), Job.quiet())) {
      ((Selector) session).select(requests, ranks, (selection, i) -> found[i] = selection);
    }
    for (int i = 0; i < found.length; i++) {
      check(found[i], sorted.get(requests.get(i).feature()), ranks);
    }
  }

  private static void check(Selection selection, long[] keys, int ranks) {
    BitSet known = new BitSet();
    int start = 0;
    for (int cell = 0; cell < selection.cells(); start += (int) selection.sizes()[cell++]) {
      if (selection.isKnown(cell)) {
        int end = start + (int) selection.sizes()[cell];
        assertThat(SortedKeys.countAtMost(keys, 0, selection.key(cell) - 1)).isEqualTo(start);
        assertThat(SortedKeys.countAtMost(keys, 0, selection.key(cell))).isEqualTo(end);
        known.set(start, end);
      }
    }
    assertThat(start).isEqualTo(keys.length);
    for (int k = 0; k < ranks && keys.length > 0; k++) {
      int rank = (int) ((long) k * keys.length / ranks);
      assertThat(known.get(rank) && known.get(Math.min(rank + 1, keys.length - 1)))
          .as("rank %d", rank)
          .isTrue();
    }
  }

  private static long[] sortedKeys(HostColumn column) {
    return LongStream.range(0, column.rows())
        .mapToDouble(column::getDouble)
        .filter(value -> !Double.isNaN(value))
        .mapToLong(value -> ValueType.floatKey(Float.floatToRawIntBits((float) value)))
        .sorted()
        .toArray();
  }
}
