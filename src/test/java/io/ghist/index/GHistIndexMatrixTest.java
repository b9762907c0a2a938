package io.ghist.index;

import static io.ghist.index.GHistIndexMatrix.MISSING;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.GHist;
import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.testing.Indexes;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GHistIndexMatrixTest {
  private final GHistIndexMatrix index =
      GHist.builder()
          .label("y")
          .build()
          .index(
              Table.of(
                  Column.of("a", new int[] {30, 10, 20, 10}),
                  Column.of("y", new double[] {0.5, 1.5, 2.5, 3.5}),
                  Column.of("b", new float[] {1, Float.NaN, 2, 2})));

  @AfterEach
  void close() {
    index.close();
  }

  @Test
  void describesItsShape() {
    assertThat(index.rows()).isEqualTo(4);
    assertThat(index.features()).isEqualTo(2);
    assertThat(index.entries()).isEqualTo(7);
    assertThat(index.indexBytes()).isEqualTo(8);
    assertThat(index.hitCounts(0)).containsExactly(2, 1, 1);
    assertThat(index.cuts().cutPtrs()).containsExactly(0, 3, 5);
    assertThat(index.cuts().globalBin(1, 1)).isEqualTo(4);
  }

  @Test
  void readsCellsRowsColumnsAndRawMemory() {
    assertThat(index.bin(1, 1)).isEqualTo(MISSING);
    assertThat(index.row(2)).containsExactly(1, 1);
    assertThat(index.column(0)).containsExactly(2, 0, 1, 0);
    int[] part = {9, 9, 9};
    index.readColumn(1, 1, 2, part);
    assertThat(part).containsExactly(MISSING, 1, 9);
    assertThat(Indexes.bytes(index)).containsExactly(2, 0, 0, -1, 1, 1, 0, 1);
    assertThat(index.label().orElseThrow().getDouble(3)).isEqualTo(3.5);
  }

  @Test
  void refusesACellOutsideIt() {
    assertThatThrownBy(() -> index.bin(4, 0)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> index.bin(0, 2)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> index.row(-1)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> index.readColumn(0, 3, 2, new int[2]))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void cannotBeChanged() {
    index.hitCounts(0)[0] = 99;
    assertThat(index.hitCounts(0)).containsExactly(2, 1, 1);
    assertThat(index.chunks().getFirst().bins().isReadOnly()).isTrue();
    assertThat(index.label().orElseThrow().chunks().getFirst().values().isReadOnly()).isTrue();
  }

  @Test
  void isReadFromManyThreads() {
    assertThat(IntStream.range(0, 100_000).parallel().map(i -> index.bin(i % 4, 0)).sum())
        .isEqualTo(75_000);
  }

  @Test
  void throwsAfterCloseAndLeavesItsCuts() {
    MemorySegment raw = index.chunks().getFirst().bins();
    HostColumn label = index.label().orElseThrow();
    index.close();
    assertThatIllegalStateException().isThrownBy(() -> index.bin(0, 0));
    assertThatIllegalStateException().isThrownBy(() -> index.row(0));
    assertThatIllegalStateException().isThrownBy(() -> index.column(0));
    assertThatIllegalStateException().isThrownBy(index::chunks);
    assertThatIllegalStateException().isThrownBy(() -> raw.get(JAVA_BYTE, 0));
    assertThatIllegalStateException().isThrownBy(() -> label.getDouble(0));
    assertThat(index.cuts().feature(0).values()).containsExactly(20L, 30L);
  }

  @Test
  void aLargeIndexThrowsAfterCloseToo() {
    // From 4 MiB on, the memory comes from malloc instead of the arena.
    GHistIndexMatrix large =
        GHist.builder().bits(32).build().index(Table.of(Column.of("x", new byte[1 << 20])));
    large.close();
    assertThatIllegalStateException().isThrownBy(() -> large.bin(0, 0));
  }
}
