package io.ghist;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.Absent;
import io.ghist.data.Column;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.format.CutsFile;
import io.ghist.index.FeatureCuts;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Layout;
import io.ghist.index.PaddedBins;
import io.ghist.support.GHistException;
import io.ghist.testing.Indexes;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.Recorder;
import io.ghist.testing.TestDevices;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SparseInputTest {
  private static final int MISSING = GHistIndexMatrix.MISSING;

  /** The rows (-1, 5, -), (-, -, -), (0, NaN, -), (2, -, -). */
  private static final SparseMatrix SMALL =
      SparseMatrix.csr(
          3,
          new int[] {0, 2, 2, 4, 5},
          new int[] {1, 0, 0, 1, 0},
          new float[] {5, -1, 0, Float.NaN, 2});

  @OnBothBackEnds
  void anAbsentEntryIsZeroAndOnlyOtherCellsAreStored(TestDevices device) {
    try (GHistIndexMatrix index = device.builder().layout(Layout.SPARSE).build().index(SMALL)) {
      assertThat(index.column(0)).containsExactly(0, 1, 1, 2);
      assertThat(index.column(1)).containsExactly(1, 0, MISSING, 0);
      assertThat(index.column(2)).containsExactly(0, 0, 0, 0);
      assertThat(index.hitCounts(0)).containsExactly(1, 2, 1);
      assertThat(index.cuts().cutPtrs()).containsExactly(0, 3, 5, 6);
      assertThat(index.unstoredBin(0)).isOne();
      // The explicit zero has no entry, and global bin 3, where feature 1 has its zero, is the NaN.
      assertThat(Indexes.bytes(index)).containsExactly(0, 4, 3, 2);
      assertThat(index.chunks().getFirst().rowPointers().toArray(JAVA_LONG))
          .containsExactly(0, 2, 2, 3, 4);
      assertThat(index.entries()).isEqualTo(4);
      assertThat(index.indexBytes()).isEqualTo(4 + 5 * 8);
    }
  }

  @OnBothBackEnds
  void anAbsentEntryCanBeMissing(TestDevices device) {
    try (GHistIndexMatrix index =
        device.builder().absent(Absent.MISSING).layout(Layout.SPARSE).build().index(SMALL)) {
      assertThat(index.column(0)).containsExactly(0, MISSING, 1, 2);
      assertThat(index.column(2)).containsOnly(MISSING);
      assertThat(Indexes.bytes(index)).containsExactly(0, 3, 1, 2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void thePaddedCopyFillsRowsWithTheTotalBinCount(Layout layout) {
    try (GHistIndexMatrix index =
            GHist.builder().absent(Absent.MISSING).layout(layout).build().index(SMALL);
        PaddedBins padded = index.padded()) {
      assertThat(padded.rowLength()).isEqualTo(2);
      assertThat(padded.filler()).isEqualTo(5);
      assertThat(padded.bins().toArray(JAVA_BYTE)).containsExactly(0, 3, 5, 5, 1, 5, 2, 5);
      assertThat(padded.get(2, 0)).isOne();
    }
  }

  @ParameterizedTest
  @CsvSource({"255, 8", "256, 16", "65535, 16", "65536, 32"})
  void theWidthHoldsTheTotalBinCount(int columns, int bits) {
    SparseMatrix empty = SparseMatrix.csr(columns, new int[2], new int[0], new float[0]);
    try (GHistIndexMatrix index = GHist.builder().layout(Layout.SPARSE).build().index(empty)) {
      assertThat(index.bits()).isEqualTo(bits);
    }
  }

  @Test
  void aWidthThatOnlyTheDenseLayoutFitsChoosesIt() {
    SparseMatrix empty = SparseMatrix.csr(300, new int[2], new int[0], new float[0]);
    try (GHistIndexMatrix index = GHist.builder().bits(8).build().index(empty)) {
      assertThat(index.layout()).isEqualTo(Layout.DENSE);
    }
    assertThatThrownBy(() -> GHist.builder().bits(8).layout(Layout.SPARSE).build().index(empty))
        .hasMessageContaining("8 bits cannot hold the 300 bins");
  }

  @Test
  void longColumnsOfDoublesDropTheirZerosInEveryPart() {
    int rows = 150_000;
    SplittableRandom random = new SplittableRandom(5);
    double[] first = random.ints(rows, -2, 9).asDoubleStream().toArray();
    double[] second = random.ints(rows, 0, 3).asDoubleStream().toArray();
    SparseMatrix matrix =
        SparseMatrix.csr(
            2,
            IntStream.rangeClosed(0, rows).map(row -> 2 * row).toArray(),
            IntStream.range(0, 2 * rows).map(i -> i % 2).toArray(),
            IntStream.range(0, 2 * rows)
                .mapToDouble(i -> (i % 2 == 0 ? first : second)[i / 2])
                .toArray());
    GHist ghist = TestDevices.CPU.builder().layout(Layout.SPARSE).threads(5).build();
    try (GHistIndexMatrix index = ghist.index(matrix)) {
      assertThat(index.column(0))
          .isEqualTo(Arrays.stream(first).mapToInt(x -> (int) x + 2).toArray());
      assertThat(index.column(1)).isEqualTo(Arrays.stream(second).mapToInt(x -> (int) x).toArray());
    }
  }

  @OnBothBackEnds
  void oneHugeShuffledRowAmongShortOnes(TestDevices device) {
    int width = 300_000;
    int[] huge = IntStream.range(0, width).map(i -> (int) (i * 7919L % width)).toArray();
    int[] indices =
        IntStream.concat(IntStream.of(9, 3), IntStream.concat(IntStream.of(huge), IntStream.of(4)))
            .toArray();
    double[] values = IntStream.range(0, indices.length).mapToDouble(i -> i + 1).toArray();
    SparseMatrix matrix =
        SparseMatrix.csr(width, new int[] {0, 2, 2, width + 2, width + 3}, indices, values);
    try (GHistIndexMatrix index = device.builder().layout(Layout.SPARSE).build().index(matrix)) {
      assertThat(index.entries()).isEqualTo(width + 3);
      int[] expected = new int[width];
      Arrays.setAll(expected, column -> column == 3 || column == 9 ? 2 : 1);
      assertThat(index.row(2)).isEqualTo(expected);
      assertThat(index.column(4)).containsExactly(0, 0, 1, 2);
    }
  }

  @OnBothBackEnds
  void aRepeatedCellIsNamed(TestDevices device) {
    GHist ghist = device.builder().build();
    for (SparseMatrix matrix :
        List.of(
            SparseMatrix.csr(9, new int[] {0, 1, 4}, new int[] {7, 7, 2, 7}, new float[4]),
            SparseMatrix.csr(9, new int[] {0, 1, 4}, new int[] {7, 2, 7, 7}, new float[4]),
            SparseMatrix.coo(2, 9, new int[] {1, 0, 1}, new int[] {7, 7, 7}, new double[3]))) {
      assertThatThrownBy(() -> ghist.cuts(matrix))
          .isInstanceOf(GHistException.class)
          .hasMessageContaining("two entries in row 1 (counting from 0), column 7");
    }
  }

  @OnBothBackEnds
  void anIndexOutOfRangeIsNamed(TestDevices device) {
    GHist ghist = device.builder().build();
    for (int bad : new int[] {-1, 3, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
      assertThatThrownBy(
              () ->
                  ghist.index(
                      SparseMatrix.csr(3, new int[] {0, 1, 2}, new int[] {0, bad}, new float[2])))
          .hasMessageContaining("entry 1 lies in row 1 (counting from 0), column " + bad);
      assertThatThrownBy(
              () ->
                  ghist.index(SparseMatrix.coo(3, 3, new int[] {0, bad}, new int[2], new float[2])))
          .hasMessageContaining("entry 1 lies in row " + bad);
    }
  }

  @Test
  void arraysThatDoNotFitTogetherAreRefused() {
    assertThatThrownBy(() -> SparseMatrix.csr(2, new int[] {0, 2, 1}, new int[1], new float[1]))
        .hasMessageContaining("row 1 runs backwards");
    assertThatThrownBy(() -> SparseMatrix.csr(2, new int[] {0, 2}, new int[1], new float[1]))
        .hasMessageContaining("last row pointer is 2");
    assertThatThrownBy(() -> SparseMatrix.coo(2, 2, new int[1], new int[1], new float[2]))
        .hasMessageContaining("1 column indices but 2 values");
    assertThatThrownBy(() -> SparseMatrix.csr(2_000_000_000, new int[2], new int[0], new float[0]))
        .hasMessageContaining("too many for 0 entries");
  }

  @OnBothBackEnds
  void aColumnOfTheMatrixCanBeTheLabelOrIgnored(TestDevices device) {
    Table table = Table.of(SMALL, Column.of("query", new long[] {7, 7, 8, 8}));
    try (GHistIndexMatrix index =
        device.builder().label("0").ignore("2").group("query").build().index(table)) {
      assertThat(index.cuts().features()).extracting(FeatureCuts::name).containsExactly("1");
      assertThat(index.column(0)).containsExactly(1, 0, MISSING, 0);
      double[] labels = new double[4];
      index.label().orElseThrow().readDoubles(0, 4, labels);
      assertThat(labels).containsExactly(-1, 0, 0, 2);
      assertThat(index.group().orElseThrow().getDouble(2)).isEqualTo(8);
    }
  }

  @Test
  void aLabelBeyondTheColumnsOfNewDataIsAbsentThroughout() {
    GHist ghist = GHist.builder().label("2").build();
    SparseMatrix narrow = SparseMatrix.csr(1, new int[] {0, 1}, new int[1], new float[] {4});
    try (GHistIndexMatrix index = ghist.index(narrow, ghist.cuts(SMALL))) {
      assertThat(index.label().orElseThrow().getDouble(0)).isZero();
    }
  }

  @Test
  void aWidthCannotForceAHugeDenseIndex() {
    SparseMatrix empty = SparseMatrix.csr(70_000, new int[100_001], new int[0], new float[0]);
    assertThatThrownBy(() -> GHist.builder().bits(16).build().index(empty))
        .hasMessageContaining("use 32 bits");
  }

  @Test
  void aDenseColumnBesideAMatrixNeedsARole() {
    assertThatThrownBy(
            () -> GHist.builder().build().index(Table.of(SMALL, Column.of("y", new int[4]))))
        .hasMessageContainingAll("'y' beside the sparse features", "--label");
  }

  @OnBothBackEnds
  void savedCutsApplyByNameToInputWithOtherColumns(TestDevices device) {
    double[] values = {-1, 0, 3};
    HistogramCuts cuts =
        GHist.builder().build().cuts(Table.of(Column.of("9", values), Column.of("0", values)));
    Recorder heard = new Recorder();
    try (GHistIndexMatrix index = device.builder().listener(heard).build().index(SMALL, cuts)) {
      assertThat(index.column(0)).containsOnly(1);
      assertThat(index.column(1)).containsExactly(0, 1, 1, 1);
      assertThat(index.hitCounts(0)).containsExactly(0, 4, 0);
    }
    assertThat(heard.warnings).singleElement().asString().contains("such as '1'", "left out: 2");
  }

  @OnBothBackEnds
  void savedCutsApplyToNoRows(TestDevices device) {
    GHist ghist = device.builder().layout(Layout.SPARSE).build();
    try (GHistIndexMatrix index =
        ghist.index(SparseMatrix.csr(0, new int[1], new int[0], new float[0]), ghist.cuts(SMALL))) {
      assertThat(index.hitCounts(1)).containsExactly(0, 0);
    }
  }

  @Test
  void savedCutsKeepTheirMeaningOfAbsent(@TempDir Path folder) {
    Path file = folder.resolve("cuts.json");
    CutsFile.write(GHist.builder().absent(Absent.MISSING).build().cuts(SMALL), file);
    HistogramCuts cuts = CutsFile.read(file);
    try (GHistIndexMatrix index = GHist.builder().build().index(SMALL, cuts)) {
      assertThat(index.row(1)).containsOnly(MISSING);
    }
    assertThatThrownBy(() -> GHist.builder().absent(Absent.ZERO).build().index(SMALL, cuts))
        .hasMessageContaining("absent entries as missing");
  }

  @Test
  void cutsOfNamedColumnsAreRefused() {
    GHist ghist = GHist.builder().build();
    assertThatThrownBy(
            () ->
                ghist.index(
                    SMALL,
                    ghist.cuts(Table.of(Column.of("0", new int[1]), Column.of("x", new int[1])))))
        .hasMessageContaining("columns such as 'x'");
  }
}
