package io.ghist.compute;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScatteredTest {
  /** Memory on the heap takes the way of that which is too large for a buffer. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itemsGoToTheirPlacesAndComeBack(boolean onHeap) {
    MemorySegment memory =
        onHeap
            ? MemorySegment.ofArray(new long[3])
            : Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, 3);
    Scattered scattered = new Scattered(memory);
    scattered.put(new long[] {2, 0, 1}, 2, new long[] {-1, 1L << 40, 9});
    assertThat(memory.toArray(ValueLayout.JAVA_LONG)).containsExactly(1L << 40, 0, -1);
    scattered.put(new long[] {5, 2}, 2, new int[] {7, -8});
    int[] found = new int[4];
    scattered.get(new long[] {2, 4, 5, 5}, 3, found);
    assertThat(found).containsExactly(-8, -1, 7, 0);
  }
}
