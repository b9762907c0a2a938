package io.ghist.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.SparseMatrix;
import io.ghist.support.GHistException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class WatchedIndicesTest {
  private final int[] indices = new SplittableRandom(1).ints(10_000, 0, 50).toArray();
  private final WatchedIndices watched =
      new WatchedIndices(
          SparseMatrix.coo(1, 50, new int[indices.length], indices, new float[indices.length]),
          MemorySegment.ofArray(indices),
          1);

  private void read(int step, int[] counts) {
    int[] block = new int[step];
    watched.inPass(
        0,
        pass -> {
          for (int at = 0; at < indices.length; at += step) {
            int size = Math.min(step, indices.length - at);
            pass.read(at, size, block);
            Arrays.stream(block, 0, size).forEach(index -> counts[index]++);
          }
        });
  }

  @Test
  void passesAgreeInBlocksOfAnySizeUntilAnIndexChanges() {
    int[] counts = new int[50];
    List.of(1, 7, 2048, 2049, 10_000).forEach(step -> read(step, counts));
    assertThat(Arrays.stream(counts).sum()).isEqualTo(5 * indices.length);
    for (int other : new int[] {(indices[4096] + 1) % 50, 50, -1}) {
      indices[4096] = other;
      assertThatThrownBy(() -> read(333, counts))
          .isInstanceOf(GHistException.class)
          .hasMessage("the matrix changed while it was being read");
    }
  }
}
