package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.Absent;
import io.ghist.data.Categories;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.data.Unit;
import io.ghist.format.CutsFile;
import io.ghist.format.IndexFile;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Layout;
import io.ghist.testing.Indexes;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.Recorder;
import io.ghist.testing.Reference;
import io.ghist.testing.Samples;
import io.ghist.testing.Shape;
import io.ghist.testing.SparseCase;
import io.ghist.testing.TestDevices;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CategoriesTest {
  private static final int MISSING = GHistIndexMatrix.MISSING;

  private static Table texts(String... values) {
    return Table.of(Column.of("x", values));
  }

  @OnBothBackEnds
  void categoriesAreSortedByTheirUtf8Bytes(TestDevices device) {
    // In UTF-16 the emoji would come before U+FF21.
    try (GHistIndexMatrix index =
        device.builder().build().index(texts("b", "😀", null, "Ａ", "B", "", "b"))) {
      assertThat(index.cuts().feature(0).categories()).containsExactly("", "B", "b", "Ａ", "😀");
      assertThat(index.column(0)).containsExactly(2, 4, MISSING, 3, 1, 0, 2);
      assertThat(index.hitCounts(0)).containsExactly(1, 1, 2, 1, 1);
    }
  }

  @OnBothBackEnds
  void anOrderedDictionaryKeepsItsOrderAndLosesWhatIsUnused(TestDevices device) {
    Column sizes =
        Column.of("x", new byte[] {3, 0, 1})
            .meaning(new Categories(List.of("S", "M", "L", "XL"), true));
    try (GHistIndexMatrix index = device.builder().build().index(Table.of(sizes))) {
      assertThat(index.cuts().feature(0).categories()).containsExactly("S", "M", "XL");
      assertThat(index.column(0)).containsExactly(2, 0, 1);
    }
  }

  @OnBothBackEnds
  void pastTheMostBinsTheRarestShareOneAndTiesGoToTheEarlier(TestDevices device) {
    try (GHistIndexMatrix index =
        device.builder().maxBins(3).build().index(texts("d", "d", "c", "b", "e"))) {
      assertThat(index.cuts().feature(0).categories()).containsExactly("b", "d");
      assertThat(index.cuts().feature(0).otherBin()).hasValue(2);
      assertThat(index.column(0)).containsExactly(1, 1, 2, 0, 2);
      assertThat(index.hitCounts(0)).containsExactly(1, 2, 2);
    }
  }

  @OnBothBackEnds
  void anUnseenCategoryGoesToOtherOrElseToMissingAndIsCounted(TestDevices device) {
    Table train = texts("a", "a", "b", "c");
    for (int maxBins : new int[] {2, 3}) {
      Recorder heard = new Recorder();
      GHist ghist = device.builder().maxBins(maxBins).listener(heard).build();
      try (GHistIndexMatrix index = ghist.index(texts("z", "a", null, "y"), ghist.cuts(train))) {
        int unseen = maxBins == 2 ? 1 : MISSING;
        assertThat(index.column(0)).containsExactly(unseen, 0, MISSING, unseen);
        assertThat(index.missingCount(0)).isEqualTo(maxBins == 2 ? 1 : 3);
      }
      assertThat(heard.warnings).singleElement().asString().contains("'x'", "in 2 of its rows");
    }
  }

  @OnBothBackEnds
  void anUnseenCategoryWidensAnIndexWhoseCodesAreAllTaken(TestDevices device) {
    GHist ghist =
        device.builder().listener(new Recorder()).maxBins(256).layout(Layout.DENSE).build();
    HistogramCuts cuts =
        ghist.cuts(
            texts(IntStream.range(0, 256).mapToObj(i -> "c" + (100 + i)).toArray(String[]::new)));
    try (GHistIndexMatrix index = ghist.index(texts("c355", "new"), cuts)) {
      assertThat(index.column(0)).containsExactly(255, MISSING);
    }
  }

  @OnBothBackEnds
  void aNumberIsTheSameCategoryInEveryType(TestDevices device) {
    GHist ghist = device.builder().categorical("x").build();
    HistogramCuts cuts = ghist.cuts(Samples.x(2, 10, 0.5, -0.0));
    assertThat(cuts.feature(0).categories()).containsExactly("0", "0.5", "10", "2");
    for (Column column :
        List.of(
            Column.of("x", new byte[] {10, 2, 127}),
            Column.of("x", new float[] {10, 2, 3}),
            Column.of("x", new String[] {"10", "2", "02"}))) {
      try (GHistIndexMatrix index =
          device.builder().listener(new Recorder()).build().index(Table.of(column), cuts)) {
        assertThat(index.column(0)).containsExactly(2, 3, MISSING);
      }
    }
  }

  @Test
  void aNumberOrTimeFindsItsCategoryHoweverItIsSpelled() {
    Column[][] pairs = {
      {Column.of("x", new float[] {0.1f, 0.7f}), Column.of("x", new double[] {0.1f, 0.7f})},
      {
        Column.of("x", new double[] {1 / 3.0, 2 / 3.0}),
        Column.of("x", new float[] {1 / 3f, 2 / 3f})
      },
      {
        Column.of("x", new int[] {1, 2}).meaning(Unit.DATE),
        Column.of("x", new int[] {86_400, 172_800}).meaning(Unit.TIMESTAMP_S)
      },
      {Column.of("x", new byte[] {0, 1}).meaning(Unit.BOOLEAN), Column.of("x", new int[] {0, 1})},
      {Column.of("x", new String[] {"0.0001", "3.0"}), Column.of("x", new double[] {0.0001, 3})},
      {Column.of("x", new double[] {0.0001, 3}), Column.of("x", new String[] {"0.0001", "3.0"})},
    };
    GHist ghist = GHist.builder().categorical("x").build();
    for (Column[] pair : pairs) {
      try (GHistIndexMatrix index = ghist.index(Table.of(pair[1]), ghist.cuts(Table.of(pair[0])))) {
        assertThat(index.column(0)).containsExactly(0, 1);
      }
    }
  }

  @Test
  void aMissingTextMatchesAsItWasGiven() {
    assertThat(Indexes.bins(GHist.builder().missing("007"), texts("007", "7", "a")))
        .containsExactly(MISSING, 0, 1);
    assertThat(Indexes.bins(GHist.builder().missing(-999), texts("-999.0", "7.0")))
        .containsExactly(MISSING, 0);
  }

  @OnBothBackEnds
  void theMissingValueMayBeAText(TestDevices device) {
    for (String missing : List.of("unknown", "-999")) {
      assertThat(Indexes.bins(device.builder().missing(missing), texts("a", missing, "z")))
          .containsExactly(0, MISSING, 1);
    }
    assertThat(Indexes.bins(device.builder().missing(0), texts("a", "b"))).containsExactly(0, 1);
  }

  @OnBothBackEnds
  void longWeightedColumnsMatchCountingByHand(TestDevices device) {
    SplittableRandom random = new SplittableRandom(4);
    int[] codes =
        IntStream.range(0, 60_000)
            .map(row -> (int) Math.min(1e9, Shape.ZIPF.next(random, row)))
            .toArray();
    long[] weights = random.longs(codes.length, 0, 3).toArray();
    Map<String, Long> sums = new TreeMap<>();
    IntStream.range(0, codes.length)
        .forEach(row -> sums.merge("" + codes[row], weights[row], Long::sum));
    List<String> kept =
        sums.keySet().stream()
            .sorted(Comparator.comparingLong(text -> -sums.get(text)))
            .limit(254)
            .sorted()
            .toList();
    int[] expected =
        IntStream.of(codes)
            .map(code -> kept.contains("" + code) ? kept.indexOf("" + code) : 254)
            .toArray();
    String[] texts = IntStream.of(codes).mapToObj(Integer::toString).toArray(String[]::new);
    Table table =
        Table.of(
            Column.of("n", codes),
            Column.of("t", texts),
            Column.of("f", Samples.upTo(codes.length)),
            Column.of("w", weights));
    try (GHistIndexMatrix index =
        device.builder().categorical("n").weight("w").build().index(table)) {
      for (int feature = 0; feature < 2; feature++) {
        assertThat(index.cuts().feature(feature).categories()).isEqualTo(kept);
        assertThat(index.column(feature)).isEqualTo(expected);
        assertThat(index.hitCounts(feature)[254])
            .isEqualTo(IntStream.of(expected).filter(bin -> bin == 254).count());
      }
      new Reference((HostColumn) table.columns().get(2), weights, Double.NaN, 255).check(index, 2);
    }
  }

  @OnBothBackEnds
  void aSparseColumnCanBeCategorical(TestDevices device) {
    SparseCase data = new SparseCase(300, 12, ColumnType.INT32, new SplittableRandom(5));
    for (Absent absent : Absent.values()) {
      GHist ghist =
          device
              .builder()
              .maxBins(8)
              .absent(absent)
              .layout(Layout.DENSE)
              .listener(new Recorder())
              .categorical("0", "3", "4", "7", "11")
              .build();
      SparseMatrix matrix = data.matrix(SparseCase.Form.TRIPLES);
      try (GHistIndexMatrix expected = ghist.index(Table.of(data.dense(absent)));
          GHistIndexMatrix found = ghist.index(matrix);
          GHistIndexMatrix applied = ghist.index(matrix, found.cuts())) {
        assertThat(Indexes.contents(found)).isEqualTo(Indexes.contents(expected));
        assertThat(Indexes.contents(applied)).isEqualTo(Indexes.contents(expected));
      }
    }
  }

  @Test
  void tooManyDistinctValuesAreRefusedByName() {
    assertThatThrownBy(
            () ->
                GHist.builder()
                    .categorical("x")
                    .build()
                    .cuts(Samples.x(Samples.upTo(Categories.MAX_DISTINCT + 1))))
        .hasMessageContainingAll("'x' has more than 1048576", "--ignore");
  }

  @Test
  void textsCannotMeetTheCutsOfNumbersUnlessAllAreMissing() {
    GHist ghist = GHist.builder().build();
    HistogramCuts cuts = ghist.cuts(Samples.x(1, 2));
    assertThatThrownBy(() -> ghist.index(texts("1", "two"), cuts))
        .hasMessageContaining("categories in column 'x'");
    try (GHistIndexMatrix index = ghist.index(texts(null, null), cuts)) {
      assertThat(index.column(0)).containsOnly(MISSING);
    }
  }

  @Test
  void aFileKeepsCategoriesAndATextLabelHoweverTheyWereNumbered(@TempDir Path folder) {
    Column label =
        Column.of("y", new int[] {2, 0, 2})
            .meaning(new Categories(List.of("no", "maybe", "yes"), false));
    GHist ghist = GHist.builder().label("y").maxBins(2).missing("?").build();
    Column feature = Column.of("x", new String[] {"p", "q", "r"});
    try (GHistIndexMatrix one = ghist.index(Table.of(feature, label));
        GHistIndexMatrix two =
            ghist.index(Table.of(feature, Column.of("y", new String[] {"yes", "no", "yes"})))) {
      IndexFile.write(one, folder.resolve("one"));
      IndexFile.write(two, folder.resolve("two"));
      CutsFile.write(one, folder.resolve("json"));
      assertThat(folder.resolve("two")).hasSameBinaryContentAs(folder.resolve("one"));
      assertThat(CutsFile.read(folder.resolve("json")))
          .isEqualTo(CutsFile.read(folder.resolve("one")))
          .isEqualTo(one.cuts());
    }
    try (GHistIndexMatrix read = IndexFile.read(folder.resolve("one"))) {
      assertThat(LongStream.range(0, 3).mapToObj(read.label().orElseThrow()::getText))
          .containsExactly("yes", "no", "yes");
    }
  }
}
