package io.ghist.xgboost;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.GHist;
import io.ghist.data.Column;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.format.CutsFile;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.xgboost.QuantisedMatrix.Entries;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Given XGBoost's cuts, every entry reaches the bin that the real XGBoost has it in. */
class XgboostBinsTest {
  private static final int ROWS = 4000;

  /** The first two make whole numbers, and the second has more digits than a float32. */
  private static final List<ToDoubleFunction<SplittableRandom>> SHAPES =
      List.of(
          random -> random.nextInt(-20, 20),
          random -> 1_700_000_000 + random.nextInt(50_000),
          SplittableRandom::nextGaussian,
          random -> Math.round(10 * random.nextGaussian()) / 10.0,
          random -> random.nextInt(10) > 0 ? 0 : random.nextGaussian(),
          random -> random.nextInt(3) == 0 ? Double.NaN : random.nextExponential(),
          random -> 1 + 1e-5 * random.nextDouble(),
          random -> Math.exp(12 * random.nextGaussian()),
          _ -> 3,
          _ -> Double.NaN,
          random -> random.nextBoolean() ? -0.0 : random.nextInt(-1, 2));

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"2, 1", "16, 1", "256, 1", "1024, 1", "16, 0.1", "256, 0.4"})
  void everyEntryIsInXgboostsBin(int maxBins, double density) throws Exception {
    SplittableRandom random = new SplittableRandom(maxBins);
    int columns = SHAPES.size();
    double[][] cells = new double[columns][ROWS];
    long[] pointers = new long[ROWS + 1];
    int[] features = new int[ROWS * columns];
    float[] values = new float[ROWS * columns];
    int stored = 0;
    for (int row = 0; row < ROWS; row++) {
      for (int f = 0; f < columns; f++) {
        cells[f][row] = Double.NaN;
        if (random.nextDouble() < density) {
          cells[f][row] = SHAPES.get(f).applyAsDouble(random);
          features[stored] = f;
          values[stored++] = (float) cells[f][row];
        }
      }
      pointers[row + 1] = stored;
    }
    Entries input =
        new Entries(pointers, Arrays.copyOf(features, stored), Arrays.copyOf(values, stored));
    List<Column> named = new ArrayList<>();
    for (int f = 0; f < columns; f++) {
      named.add(
          f < 2 && density == 1
              ? Column.of("c" + f, Arrays.stream(cells[f]).mapToLong(x -> (long) x).toArray())
              : Column.of("c" + f, cells[f]));
    }

    GHist ghist = GHist.builder().build();
    try (QuantisedMatrix theirs = new QuantisedMatrix(columns, input, maxBins)) {
      HistogramCuts cuts =
          CutsFile.read(Files.writeString(folder.resolve("cuts.json"), theirs.cutsAsJson()));
      SparseMatrix matrix = SparseMatrix.csr(columns, pointers, input.features(), input.values());
      try (GHistIndexMatrix sparse = ghist.index(matrix, cuts);
          GHistIndexMatrix dense = ghist.index(Table.of(named), cuts)) {
        int[][] expected = bins(theirs.entries(), columns);
        for (int f = 0; f < columns; f++) {
          assertThat(sparse.column(f)).as("sparse feature %d", f).isEqualTo(expected[f]);
          assertThat(dense.column(f)).as("dense feature %d", f).isEqualTo(expected[f]);
        }
        assertThat(Arrays.stream(expected[2]).max().orElseThrow()).isGreaterThan(maxBins / 3);
      }
    }
  }

  /**
   * XGBoost gives back one value for all entries of a bin, and its cuts leave no bin empty. So an
   * entry's bin is the rank of that value in its feature, which takes no look at the cuts.
   */
  private static int[][] bins(Entries entries, int columns) {
    double[][] distinct = new double[columns][];
    int[][] bins = new int[columns][ROWS];
    for (int f = 0; f < columns; f++) {
      int feature = f;
      distinct[f] =
          IntStream.range(0, entries.values().length)
              .filter(i -> entries.features()[i] == feature)
              .mapToDouble(i -> entries.values()[i])
              .sorted()
              .distinct()
              .toArray();
      Arrays.fill(bins[f], GHistIndexMatrix.MISSING);
    }
    for (int row = 0; row < ROWS; row++) {
      for (int i = (int) entries.rowPointers()[row]; i < entries.rowPointers()[row + 1]; i++) {
        int f = entries.features()[i];
        bins[f][row] = Arrays.binarySearch(distinct[f], entries.values()[i]);
      }
    }
    return bins;
  }
}
