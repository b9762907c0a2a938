package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.TestDevices;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Collections;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LimitsTest {
  @Test
  void tooManyRowsAreRefusedBeforeAnyIsRead() {
    HostColumn.Chunk chunk =
        new HostColumn.Chunk(1 << 24, MemorySegment.ofArray(new byte[1 << 24]), null);
    Table table =
        Table.of(new HostColumn("x", ColumnType.INT8, Collections.nCopies((1 << 16) + 1, chunk)));

    assertThatThrownBy(() -> GHist.builder().build().index(table))
        .isInstanceOf(GHistException.class)
        .hasMessageContainingAll("1099528404992 rows", "at most 1099511627776");
  }

  @Test
  void tooManyColumnsAreRefusedBeforeAnyGetsMemory() {
    int entries = 1 << 23;
    SparseMatrix matrix =
        SparseMatrix.csr(
            (1 << 26) + 1, new int[] {0, entries}, new int[entries], new float[entries]);

    assertThatThrownBy(() -> GHist.builder().build().index(matrix))
        .isInstanceOf(GHistException.class)
        .hasMessageContainingAll("67108865 columns", "at most 67108864");
  }

  @Test
  void theCellsMustBeFewEnoughToCountTheirBytes() {
    Limits.check("the table", 1L << 34, 1 << 26);
    assertThatThrownBy(() -> Limits.check("the table", (1L << 34) + 1, 1 << 26))
        .hasMessageContaining("at most 17179869184");
  }

  /** Each column is another window on one array, so that only the index is large. */
  @OnBothBackEnds
  void moreThan2To31EntriesAreCountedAndPlaced(TestDevices device) {
    GHist ghist = device.builder().build();
    // A CPU's OpenCL driver would take minutes, so it gets the size of a quick test.
    int rows = device == TestDevices.CPU || TestDevices.openCl().isGpu() ? 10_000_000 : 40_000;
    int features = 250;
    SplittableRandom random = new SplittableRandom(5);
    float[] values = new float[rows + features];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) random.nextGaussian();
    }
    MemorySegment all = MemorySegment.ofArray(values);
    Table table =
        Table.of(
            IntStream.range(0, features)
                .mapToObj(
                    f ->
                        HostColumn.wrap(
                            "f" + f, ColumnType.FLOAT32, all.asSlice(4L * f, 4L * rows)))
                .toList());

    try (GHistIndexMatrix index = ghist.index(table);
        GHistIndexMatrix again = ghist.index(table, index.cuts())) {
      assertThat(index.entries()).isEqualTo((long) rows * features);
      for (int f = 0; f < features; f++) {
        assertThat(again.hitCounts(f)).isEqualTo(index.hitCounts(f));
        assertThat(Arrays.stream(index.hitCounts(f)).sum()).isEqualTo(rows);
        double[] cuts = index.cuts().feature(f).toDoubles();
        for (int row : new int[] {0, random.nextInt(rows), rows - 1}) {
          float value = values[row + f];
          long expected = Arrays.stream(cuts).filter(cut -> cut <= value).count();
          assertThat(index.bin(row, f)).isEqualTo(expected).isEqualTo(again.bin(row, f));
        }
      }
    }
  }
}
