package io.ghist.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.GHist;
import io.ghist.data.HostColumn;
import io.ghist.format.CutsFile;
import io.ghist.format.IndexExport;
import io.ghist.format.IndexFile;
import io.ghist.format.OpenTable;
import io.ghist.format.TextSetting;
import io.ghist.support.Job;
import io.ghist.testing.ArrowData;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every way to read an index gives the bins that its cuts give the values. */
class ReadersTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "DENSE, 8, 255, 1100, 300",
    "DENSE, 16, 2000, 140000, 2",
    "DENSE, 32, 9, 513, 1",
    "SPARSE, 8, 5, 70000, 7",
    "SPARSE, 16, 100, 600, 300",
    "SPARSE, 32, 70000, 70000, 6"
  })
  void allAgree(Layout layout, int bits, int maxBins, int rows, int features) {
    Random random = new Random(rows);
    double[][] values = new double[rows][features];
    for (double[] row : values) {
      Arrays.setAll(
          row,
          f -> random.nextInt(4) < f % 3 ? Double.NaN : f % 5 == 4 ? 1 : random.nextGaussian());
    }
    try (GHistIndexMatrix index =
        GHist.builder().layout(layout).bits(bits).maxBins(maxBins).build().index(values)) {
      int[][] expected = new int[features][];
      Arrays.setAll(expected, f -> search(index.cuts().feature(f).toDoubles(), values, f));
      int[][] byCell = new int[features][rows];
      int[][] byRow = new int[features][rows];
      for (int row = 0; row < rows; row++) {
        int[] bins = index.row(row);
        for (int f = 0; f < features; f++) {
          byRow[f][row] = bins[f];
          byCell[f][row] = index.bin(row, f);
        }
      }
      int[][] byBlock = new int[features][rows];
      Arrays.setAll(byBlock, f -> Arrays.copyOf(Arrays.copyOf(expected[f], 3), rows));
      ColumnBlocks.forEach(
          index,
          3,
          rows - 3,
          Job.quiet(),
          (f, at, bins, count) -> System.arraycopy(bins, 0, byBlock[f], 3 + (int) at, count));
      int[][] byColumn = IntStream.range(0, features).mapToObj(index::column).toArray(int[][]::new);
      assertThat(
              List.of(
                  byCell,
                  byRow,
                  byBlock,
                  byColumn,
                  exported(index, "csv"),
                  exported(index, "arrow")))
          .map(found -> Arrays.deepEquals(found, expected))
          .containsOnly(true);

      IndexFile.write(index, folder.resolve("index"));
      IndexFile.verify(folder.resolve("index"));
      CutsFile.write(index.cuts(), folder.resolve("cuts"));
      assertThat(CutsFile.read(folder.resolve("cuts"))).isEqualTo(index.cuts());
    }
  }

  private static int[] search(double[] cuts, double[][] rows, int feature) {
    return Stream.of(rows)
        .mapToDouble(row -> row[feature])
        .mapToInt(
            value ->
                Double.isNaN(value)
                    ? GHistIndexMatrix.MISSING
                    : Math.abs(Arrays.binarySearch(cuts, value) + 1))
        .toArray();
  }

  private int[][] exported(GHistIndexMatrix index, String format) {
    Path file = folder.resolve("bins." + format);
    IndexExport.write(index, file);
    try (OpenTable open =
        GHist.builder().text(TextSetting.HEADER, "yes").build().open(List.of(file))) {
      return open.table().columns().stream()
          .map(
              column ->
                  ArrowData.cells((HostColumn) column).stream()
                      .mapToInt(
                          cell ->
                              cell == null ? GHistIndexMatrix.MISSING : ((Double) cell).intValue())
                      .toArray())
          .toArray(int[][]::new);
    }
  }
}
