package io.ghist.compute;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.testing.Shape;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeySortTest {
  @ParameterizedTest
  @EnumSource
  void sortsPartOfAnArrayAndKeepsEachWeightWithItsKey(Shape shape) {
    SplittableRandom random = new SplittableRandom(1);
    for (int length : new int[] {0, 1, 20, 21, 100, 3000, 70_000}) {
      long[] keys = new long[length + 2];
      Arrays.setAll(keys, row -> Double.doubleToRawLongBits(shape.next(random, row)));
      long[] weights = Arrays.stream(keys).map(key -> ~key).toArray();
      long[] expected = keys.clone();
      Arrays.sort(expected, 1, length + 1);
      new KeySort(keys, weights).sort(1, length + 1);
      assertThat(keys).isEqualTo(expected);
      assertThat(weights).isEqualTo(Arrays.stream(expected).map(key -> ~key).toArray());
    }
  }
}
