package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.ghist.data.Absent;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseEntries;
import io.ghist.data.Table;
import io.ghist.format.OpenTable;
import io.ghist.index.FeatureCuts;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.testing.Columns;
import io.ghist.testing.Indexes;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.Recorder;
import io.ghist.testing.Reference;
import io.ghist.testing.Samples;
import io.ghist.testing.Shape;
import io.ghist.testing.SharedData;
import io.ghist.testing.TestDevices;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** What the cuts guarantee, on awkward shapes and on public data. */
class CutPromisesTest {
  /** The most that the rule lets the largest mixed bin exceed the best possible. */
  private static final double MAX_EXCESS = 1.25;

  @OnBothBackEnds
  void fewDistinctValuesEachHaveABinHoweverRare(TestDevices device) {
    double[] values = new double[50_000];
    for (int value = 1; value < 255; value++) {
      values[value * 191] = value;
    }
    assertThat(Indexes.bins(device.builder(), Samples.x(values)))
        .isEqualTo(Arrays.stream(values).mapToInt(value -> (int) value).toArray());
  }

  @OnBothBackEnds
  void withoutTiesCutsLieAtEvenPositions(TestDevices device) {
    for (int rows : new int[] {256, 382, 1000, 65_537}) {
      for (int bins : new int[] {2, 4, 255}) {
        double[] values = new SplittableRandom(rows).doubles(rows).toArray();
        double[] sorted = Arrays.stream(values).sorted().toArray();
        double[] expected =
            IntStream.range(1, bins)
                .mapToDouble(k -> sorted[(int) Math.ceil((double) k * rows / bins - 0.5)])
                .toArray();
        HistogramCuts cuts = device.builder().maxBins(bins).build().cuts(Samples.x(values));
        assertThat(cuts.feature(0).toDoubles())
            .as("%d rows, %d bins", rows, bins)
            .isEqualTo(expected);
      }
    }
  }

  @OnBothBackEnds
  void tiesWasteNoBinsOnAnyShape(TestDevices device) {
    List<HostColumn> columns = shapes(30_000);
    for (int maxBins : new int[] {16, 255}) {
      checkBalance(device, columns, maxBins);
    }
  }

  @TestFactory
  Stream<DynamicTest> tiesWasteNoBinsOnPublicData() throws IOException {
    return SharedData.files("public").stream()
        .filter(file -> !file.endsWith("SOURCES.md"))
        .flatMap(
            file ->
                Stream.of(TestDevices.values())
                    .map(
                        device ->
                            dynamicTest(
                                file.getFileName() + " on " + device,
                                () -> checkBalance(device, file))));
  }

  @OnBothBackEnds
  void rowOrderChangesNoCut(TestDevices device) {
    List<HostColumn> columns = new ArrayList<>(shapes(20_000));
    columns.add(
        Column.of(
            "w", new SplittableRandom(1).doubles(20_000).map(Math::log).map(Math::abs).toArray()));
    List<Integer> order = new ArrayList<>(IntStream.range(0, 20_000).boxed().toList());
    Collections.shuffle(order, new SplittableRandom(2));
    List<HostColumn> shuffled =
        columns.stream()
            .map(
                column ->
                    Column.of(
                        column.name(), order.stream().mapToDouble(column::getDouble).toArray()))
            .toList();
    for (GHist ghist : List.of(device.builder().build(), device.builder().weight("w").build())) {
      assertThat(ghist.cuts(Table.of(shuffled))).isEqualTo(ghist.cuts(Table.of(columns)));
    }
  }

  private static List<HostColumn> shapes(int rows) {
    SplittableRandom random = new SplittableRandom(rows);
    return Stream.of(Shape.values())
        .map(shape -> Columns.random(shape.name(), ColumnType.FLOAT64, shape, rows, 0, random))
        .toList();
  }

  private static void checkBalance(TestDevices device, Path file) throws IOException {
    GHist ghist = device.builder().listener(new Recorder()).build();
    try (OpenTable open = ghist.open(List.of(file));
        GHistIndexMatrix index = ghist.index(open.table());
        GHistIndexMatrix onCpu = TestDevices.CPU.builder().build().index(open.table());
        Arena arena = Arena.ofShared()) {
      assertThat(Indexes.contents(index)).isEqualTo(Indexes.contents(onCpu));
      for (int f = 0; f < index.features(); f++) {
        FeatureCuts feature = index.cuts().feature(f);
        HostColumn column = column(open.table(), f, feature.name(), arena);
        if (feature.isCategorical()) {
          checkCategories(index, f, column);
        } else {
          checkBalance(index, f, column, GHist.DEFAULT_MAX_BINS);
        }
      }
    }
  }

  private static HostColumn column(Table table, int feature, String name, Arena arena) {
    return table.sparse().isEmpty()
        ? (HostColumn)
            table.columns().stream()
                .filter(each -> each.name().equals(name))
                .findAny()
                .orElseThrow()
        : new SparseEntries(table.sparse().getFirst().matrix().get())
            .column(feature, name, Absent.ZERO, arena);
  }

  private static void checkCategories(GHistIndexMatrix index, int f, HostColumn column) {
    FeatureCuts feature = index.cuts().feature(f);
    int[] expected =
        LongStream.range(0, column.rows())
            .mapToObj(column::getText)
            .mapToInt(
                text ->
                    text == null
                        ? GHistIndexMatrix.MISSING
                        : feature.categories().contains(text)
                            ? feature.categories().indexOf(text)
                            : feature.otherBin().orElseThrow())
            .toArray();
    assertThat(index.column(f)).as(feature.name()).isEqualTo(expected);
    assertThat(index.hitCounts(f)).as(feature.name()).doesNotContain(0);
  }

  private static void checkBalance(TestDevices device, List<HostColumn> columns, int maxBins) {
    try (GHistIndexMatrix index =
        device.builder().maxBins(maxBins).build().index(Table.of(columns))) {
      for (int f = 0; f < columns.size(); f++) {
        checkBalance(index, f, columns.get(f), maxBins);
      }
    }
  }

  private static void checkBalance(GHistIndexMatrix index, int f, HostColumn column, int maxBins) {
    Reference reference = new Reference(column, null, Double.NaN, maxBins);
    reference.check(index, f);
    assertThat(index.hitCounts(f))
        .as(column.name())
        .hasSize(Math.min(maxBins, reference.distinctValues()))
        .doesNotContain(0);
    assertThat(reference.excess()).as(column.name()).isLessThanOrEqualTo(MAX_EXCESS);
  }
}
