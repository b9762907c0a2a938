package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.compute.opencl.OpenClBackend;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.data.Absent;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.index.DeviceIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Layout;
import io.ghist.testing.Indexes;
import io.ghist.testing.SparseCase;
import io.ghist.testing.TestDevices;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sparse input several times a device's memory gives the CPU's bytes. */
class SparseSlicesTest {
  private static Device capped(long bytes) {
    OpenClDevice device = TestDevices.openCl();
    return new Device("capped", (_, _) -> new OpenClBackend(device, bytes));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 7, 8})
  void inEveryForm(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    // Long columns take rounds of queries, and short ones are sorted whole.
    int rows = seed % 4 < 2 ? 22_000 : 900;
    ColumnType type = seed < 6 ? ColumnType.FLOAT32 : ColumnType.FLOAT64;
    SparseMatrix matrix =
        new SparseCase(rows, seed % 4 < 2 ? 12 : 60, type, random)
            .matrix(List.of(SparseCase.Form.values()).get(seed % 3));
    Table table = Table.of(matrix, Column.of("w", random.longs(rows, 0, 9).toArray()));
    GHist.Builder builder =
        GHist.builder()
            .absent(random.nextBoolean() ? Absent.ZERO : Absent.MISSING)
            .layout(seed % 5 == 0 ? Layout.DENSE : Layout.SPARSE);
    var _ = seed % 2 == 0 ? builder.weight("w") : builder.label("w");
    GHist cpu = builder.device(Device.CPU).build();
    GHist sliced = builder.device(capped(matrix.byteSize() / 3)).build();
    try (GHistIndexMatrix expected = cpu.index(table);
        GHistIndexMatrix found = sliced.index(table);
        GHistIndexMatrix applied = sliced.index(table, expected.cuts())) {
      assertThat(Indexes.contents(found)).isEqualTo(Indexes.contents(expected));
      assertThat(Indexes.contents(applied)).isEqualTo(Indexes.contents(expected));
      if (expected.layout() == Layout.SPARSE) {
        try (DeviceIndex resident = sliced.indexOnDevice(table, expected.cuts())) {
          assertThat(Indexes.sameBins(expected, resident)).isTrue();
        }
      }
    }
  }

  @Test
  void aRowLongerThanASliceAmongSlicesOfEmptyRows() {
    long[] pointers = new long[301];
    Arrays.fill(pointers, 150, 301, 200);
    float[] values = new float[200];
    Arrays.fill(values, 1);
    SparseMatrix matrix =
        SparseMatrix.csr(200, pointers, IntStream.range(0, 200).toArray(), values);
    try (GHistIndexMatrix expected = TestDevices.CPU.builder().build().index(matrix);
        GHistIndexMatrix found = GHist.builder().device(capped(2000)).build().index(matrix)) {
      assertThat(Indexes.contents(found)).isEqualTo(Indexes.contents(expected));
    }
  }

  @Test
  void aFaultInALaterSliceIsNamedAsOnTheCpu() {
    int[] rows = IntStream.range(0, 300).toArray();
    rows[299] = 298;
    SparseMatrix matrix = SparseMatrix.coo(300, 1, rows, new int[300], new float[300]);
    assertThatThrownBy(() -> GHist.builder().device(capped(2000)).build().index(matrix))
        .hasMessageContaining("two entries in row 298");
  }
}
