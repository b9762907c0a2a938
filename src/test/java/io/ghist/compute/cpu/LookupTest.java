package io.ghist.compute.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LookupTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 15, 16, 17, 100, KeyBlock.ROWS - 1, KeyBlock.ROWS})
  void scalarAndVectorFormsReadTheTable(int size) {
    SplittableRandom random = new SplittableRandom(size);
    for (int[] range : new int[][] {{0, 100}, {-3, 100}, {-100, 100}, {-100, 0}}) {
      int[] table = random.ints(300, range[0], range[1]).toArray();
      int[] slots = random.ints(KeyBlock.ROWS, 0, table.length).toArray();
      int[] expected = slots.clone();
      Arrays.setAll(expected, i -> i < size ? table[slots[i]] : slots[i]);
      for (Lookup lookup : new Lookup[] {Lookup.SCALAR, VectorLookup.INSTANCE}) {
        int[] found = slots.clone();
        int[] flagged = new int[size + Lookup.SLACK];
        int count = lookup.apply(table, found, size, flagged);
        assertThat(found).isEqualTo(expected);
        assertThat(Arrays.copyOf(flagged, count))
            .isEqualTo(IntStream.range(0, size).filter(i -> expected[i] < 0).toArray());
      }
    }
  }
}
