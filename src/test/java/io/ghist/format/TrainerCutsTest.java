package io.ghist.format;

import static io.ghist.index.GHistIndexMatrix.MISSING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.GHist;
import io.ghist.data.Absent;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.data.Unit;
import io.ghist.index.FeatureCuts;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Trainer;
import io.ghist.support.GHistException;
import io.ghist.testing.Columns;
import io.ghist.testing.Recorder;
import io.ghist.testing.Samples;
import io.ghist.testing.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrainerCutsTest {
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  private final Recorder recorder = new Recorder();
  private final GHist ghist = GHist.builder().listener(recorder).build();

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Trainer.class)
  void exportsReadBackToTheSameBins(Trainer trainer) {
    SplittableRandom random = new SplittableRandom(1);
    List<Column> columns = new ArrayList<>();
    columns.add(Column.of("y", Samples.upTo(900)));
    for (ColumnType type : ColumnType.values()) {
      // A negative number would wrap to more digits than a trainer holds.
      Shape varied = type.name().startsWith("U") ? Shape.FREQUENT_INTEGERS : Shape.ROUNDED;
      for (Shape shape : List.of(varied, Shape.CONSTANT)) {
        double nulls = shape == varied ? 0.1 : 0;
        columns.add(Columns.random(type + " " + shape, type, shape, 900, nulls, random));
      }
    }
    GHist labelled = GHist.builder().label("y").listener(recorder).build();
    Table table = Table.of(columns);
    try (GHistIndexMatrix own = labelled.index(table)) {
      assertThat(CutsFile.write(own, trainer, file())).isEmpty();
      try (GHistIndexMatrix again = labelled.index(table, CutsFile.read(file()))) {
        assertThat(names(again)).isEqualTo(names(own));
        assertThat(bins(again)).isDeepEqualTo(bins(own));
      }
    }
    assertThat(recorder.warnings).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Trainer.class)
  void infinitiesAndNeighboursReadBack(Trainer trainer) {
    float most = Float.MAX_VALUE;
    float[] values = {-most * 2, -most, -Float.MIN_VALUE, 0, 1, Math.nextUp(1f), most, most * 2};
    Table table = Table.of(Column.of("x", values));
    assertThat(CutsFile.write(ghist.cuts(table), trainer, file())).isEmpty();
    assertThat(bins(table, CutsFile.read(file()))[0]).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
  }

  @Test
  void lightgbmKeepsTheExtremesOfFloat64() {
    Table table = Samples.x(-INFINITY, -Double.MAX_VALUE, 0, Double.MIN_VALUE, INFINITY);
    assertThat(CutsFile.write(ghist.cuts(table), Trainer.LIGHTGBM, file())).isEmpty();
    assertThat(bins(table, CutsFile.read(file()))[0]).containsExactly(0, 1, 2, 3, 4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          XGBOOST  | {"absent":"zero","indptr":[0,2,4,7],"data":[0.0,1.0,"-Infinity","Infinity","-Infinity",2.0,"Infinity"]}
          LIGHTGBM | [{"feature":1,"bin_upper_bound":[]},{"feature":2,"bin_upper_bound":[1.9999999999999998]}]
          CATBOOST | 2~-3.4028234663852886E38~Min2~1.9999998807907104~Min
          """)
  void categoricalAndConstantFeaturesKeepTheirNumbers(Trainer trainer, String expected)
      throws IOException {
    Table table =
        Table.of(
            Column.of("city", new String[] {"a", "b", "a"}),
            Column.of("same", new int[] {1, 1, 1}),
            Column.of("x", new double[] {1, 2, Double.NaN}));
    try (GHistIndexMatrix index = ghist.index(table)) {
      assertThat(CutsFile.write(index, trainer, file()))
          .singleElement()
          .asString()
          .contains("city");
    }
    assertThat(Files.readString(file()).replace('\t', '~').replaceAll("\\s", ""))
        .isEqualTo(expected);
    assertThatThrownBy(() -> bins(table, CutsFile.read(file())))
        .hasMessageContaining("categories in column 'city'");
  }

  @Test
  void whatAFileCannotExpressIsReported() {
    HistogramCuts close = ghist.cuts(Samples.x(0, 1, 1 + 1e-12, 1 + 2e-12));
    assertThat(CutsFile.write(close, Trainer.LIGHTGBM, file())).isEmpty();
    assertThat(CutsFile.write(close, Trainer.CATBOOST, file()))
        .containsExactly("cuts that collide in CatBoost's float32: 2, first in 'x'");
    HistogramCuts large = ghist.cuts(Table.of(Column.of("n", new long[] {0, 1 << 30, 1L << 60})));
    assertThat(CutsFile.write(large, Trainer.XGBOOST, file()).getFirst()).contains("bin: 2,");
    assertThat(CutsFile.write(large, Trainer.LIGHTGBM, file()).getFirst()).contains("bin: 1,");
    HistogramCuts marked = GHist.builder().missing(-999).build().cuts(new float[][] {{1}, {2}});
    assertThat(String.join("\n", CutsFile.write(marked, Trainer.XGBOOST, file())))
        .contains("-999 is missing", "absent sparse entry as zero");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[[0, 4], [-Infinity, 2.0, 3.0, 6.00001]]",
        "[[0.0, 4.0], [-1e-5, 2, 3, 3.5]]",
        "{'indptr': [0, 4], 'data': ['-inf', 2, 3, 'Infinity']}",
        "{'values': [null, 2, 3, 6], 'note': {'a': 1}, 'cut_ptrs': [0, 4]}",
        "[{'bin_upper_bound': [2, 1, Infinity], 'feature': 0}]",
        "0\t1\n0\t2",
        "0\t-3.402823466e+38\tMin\r\n0\t2\tMin\r\n0\t1\tMin\r\n\r\n",
        "0\t1\tMax\n0\t2\tMax\n0\t3.402823466e+38\tMax\n"
      })
  void everySpellingIsRead(String text) throws IOException {
    assertThat(bins(Samples.x(-9, 1, 2, 3, INFINITY, Double.NaN), read(text))[0])
        .containsExactly(0, 0, 1, 2, 2, MISSING);
  }

  @Test
  void valuesAreComparedAsTheTrainerComparesThem() throws IOException {
    // 0.1f is above 0.1, and no float32 lies between the next two bounds.
    HistogramCuts bounds = read(forced("0.1, 0.7, 0.7000000001, 1e300"));
    HostColumn floats = Column.of("x", new float[] {0.09f, 0.1f, 0.7f, 0.71f, 1f / 0});
    assertThat(bins(Table.of(floats), bounds)[0]).containsExactly(0, 1, 1, 3, 4);
    assertThat(bins(Samples.x(0.1, 0.7, 0.71), bounds)[0]).containsExactly(0, 1, 3);
    assertThat(bins(Samples.x(0.1, 0.100000002, 0.10000001), read("0\t0.1"))[0])
        .containsExactly(0, 0, 1);

    // A float32 steps by 2 from 2^24 on, and a float64 from 2^53, with halves going to even.
    assertThat(bins(integers(16777218, 16777219), read("[[0, 3], [-1, 16777220, 1e9]]"))[0])
        .containsExactly(0, 1);
    assertThat(bins(integers(0, 1, 16777217, 16777218), read("0\t.2\n0\t.7\n0\t16777216"))[0])
        .containsExactly(0, 2, 2, 3);
    assertThat(bins(integers((1L << 53) + 1, (1L << 53) + 2), read(forced("9007199254740992")))[0])
        .containsExactly(0, 1);
  }

  @Test
  void settingsAndUnitsComeFromTheBuild() throws IOException {
    Path csv =
        Files.writeString(
            folder.resolve("in.csv"), "id,day,x\na,1970-01-02,gone\nb,1970-01-09,3\n");
    GHist reader = GHist.builder().ignore("id").label("absent").missing("gone").build();
    try (GHistIndexMatrix index = reader.index(csv, read("0\t4.5\n1\t2"))) {
      assertThat(names(index)).containsExactly("day", "x");
      assertThat(bins(index)).isDeepEqualTo(new int[][] {{0, 1}, {MISSING, 1}});
      assertThat(index.cuts().feature(0).unit()).isEqualTo(Unit.DATE);
      assertThat(index.cuts().missingText()).contains("gone");
    }
  }

  @Test
  void xgboostsCategoricalFeatureTakesCodes() throws IOException {
    assertThat(bins(Samples.x(2, 0, 1), read("[[0, 3], [0.0, 1.0, 2.0]]"))[0])
        .containsExactly(2, 0, 1);
  }

  @Test
  void sparseInputGoesByPosition() throws IOException {
    HistogramCuts cuts = read("[[0, 3, 6], [-Infinity, 1, 9, -Infinity, 5, 9]]");
    try (GHistIndexMatrix index = ghist.index(libsvm("1 1:1 2:4\n0 2:5\n"), cuts)) {
      assertThat(names(index)).containsExactly("1", "2");
      assertThat(bins(index)).isDeepEqualTo(new int[][] {{1, MISSING}, {0, 1}});
    }
    SparseMatrix narrow = SparseMatrix.csr(1, new int[] {0, 1, 1}, new int[] {0}, new float[] {2});
    try (GHistIndexMatrix index = GHist.builder().absent(Absent.ZERO).build().index(narrow, cuts)) {
      assertThat(bins(index)).isDeepEqualTo(new int[][] {{1, 0}, {0, 0}});
    }
    try (GHistIndexMatrix index =
        GHist.builder().ignore("2").build().index(libsvm("1 1:0 2:1 3:7\n"), cuts)) {
      assertThat(names(index)).containsExactly("1", "3");
    }
    assertThatThrownBy(() -> ghist.index(libsvm("1 1:1\n"), cuts)).hasMessageContaining("unclear");
    assertThatThrownBy(() -> ghist.index(libsvm("1 3:1\n"), cuts))
        .hasMessageContaining("3 feature columns");
    assertThatThrownBy(() -> ghist.index(libsvm("1 1:1 99999999999:1\n"), cuts))
        .hasMessageContaining("far apart");
  }

  @Test
  void aFeatureThatCatboostLeavesOutGetsOneBinAndAWarning() throws IOException {
    assertThat(bins(twoColumns(), read("1\t1"))).isDeepEqualTo(new int[][] {{0, 0}, {0, 1}});
    assertThat(recorder.warnings).singleElement().asString().contains("number 0, column 'a'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [[0, 2], [-1, 9]]                          | --label
          [[0, 2, 4, 6], [-1, 9, -1, 9, -1, 9]]      | has 3 features
          0 1.5                                      | has 2 feature columns
          [{'feature': 1, 'bin_upper_bound': [1]}]   | bins of its own
          [[0, 5], [1, 2]]                           | indptr
          [[0, 2]]                                   | two arrays
          {'indptr': [0, 2]}                         | two arrays
          [[0, 4], [-1, 3, 2, 9]]                    | not increasing
          [[0, 3], [-1, NaN, 9]]                     | no number
          [[0, 3], [-1, 2                            | whole JSON
          []                                         | no features
          [1, 2]                                     | bin_upper_bound
          [{'feature': 0, 'bin_upper_bound': 1}]     | no number
          [{'feature': -1, 'bin_upper_bound': []}]   | from 0
          0 1.5 Often                                | line 1
          0,1.5                                      | line 1
          999999999 1                                | too far
          """)
  void whatDoesNotFitIsRefused(String text, String reason) {
    assertThatThrownBy(() -> bins(twoColumns(), read(text)))
        .isInstanceOf(GHistException.class)
        .hasMessageContainingAll("theirs", reason);
  }

  private static Table twoColumns() {
    return Table.of(Column.of("a", new int[] {1, 2}), Column.of("b", new int[] {1, 2}));
  }

  private static Table integers(long... values) {
    return Table.of(Column.of("n", values));
  }

  private static String forced(String bounds) {
    return "[{'feature': 0, 'bin_upper_bound': [" + bounds + "]}]";
  }

  private static List<String> names(GHistIndexMatrix index) {
    return index.cuts().features().stream().map(FeatureCuts::name).toList();
  }

  private static int[][] bins(GHistIndexMatrix index) {
    return IntStream.range(0, index.features()).mapToObj(index::column).toArray(int[][]::new);
  }

  private int[][] bins(Table table, HistogramCuts cuts) {
    try (GHistIndexMatrix index = ghist.index(table, cuts)) {
      return bins(index);
    }
  }

  private Path file() {
    return folder.resolve("theirs");
  }

  private Path libsvm(String text) throws IOException {
    return Files.writeString(folder.resolve("in.libsvm"), text);
  }

  private HistogramCuts read(String text) throws IOException {
    return CutsFile.read(Files.writeString(file(), text.replace('\'', '"')));
  }
}
