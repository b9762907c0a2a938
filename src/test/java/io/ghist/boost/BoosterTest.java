package io.ghist.boost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.ghist.GHist;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Layout;
import io.ghist.testing.Columns;
import io.ghist.testing.Samples;
import io.ghist.testing.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoosterTest {
  private static final double NAN = Double.NaN;
  private static final GHist GHIST = GHist.builder().label("y").build();

  /** One split whose leaves are the means of their rows. */
  private static Booster.Builder stump() {
    return Booster.builder()
        .objective(Objective.REGRESSION)
        .trees(1)
        .depth(1)
        .learningRate(1)
        .lambda(0);
  }

  @Test
  void aLeafTakesANewtonStepWithItsPenaltyAndRate() {
    Table table = table(new double[] {1, 2, 3, 4}, new double[] {0, 0, 8, 8});

    assertThat(values(stump(), table, table)).containsExactly(0, 0, 8, 8);
    assertThat(values(stump().lambda(2).learningRate(0.5), table, table))
        .containsExactly(3, 3, 5, 5);
    assertThat(values(stump().minChildWeight(3), table, table)).containsExactly(4, 4, 4, 4);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 8})
  void missingValuesGoToTheSideThatTheyResemble(double label) {
    Table table =
        table(
            new double[] {1, 2, 3, 4, NAN, NAN, NAN, NAN},
            new double[] {0, 0, 8, 8, label, label, label, label});

    assertThat(values(stump(), table, table))
        .containsExactly(0, 0, 8, 8, label, label, label, label);
  }

  @Test
  void presentSplitsFromMissingEvenInAConstantFeature() {
    Table table = table(new double[] {5, 5, NAN, NAN}, new double[] {1, 1, 3, 3});

    assertThat(values(stump(), table, Samples.x(-9, 5, 99, NAN))).containsExactly(1, 1, 1, 3);
  }

  @Test
  void aMissingValueThatTrainingNeverSawGoesWithMostRows() {
    assertThat(
            values(
                stump(),
                table(new double[] {1, 2, 3, 4}, new double[] {0, 0, 0, 8}),
                Samples.x(NAN)))
        .containsExactly(0);
    assertThat(
            values(
                stump(),
                table(new double[] {1, 2, 3, 4}, new double[] {0, 8, 8, 8}),
                Samples.x(NAN)))
        .containsExactly(8);
  }

  @Test
  void oneSplitSeparatesCategoriesThatNoThresholdWould() {
    Table table =
        Table.of(
            Column.of("x", new String[] {"a", "b", "c", "d"}),
            Column.of("y", new double[] {0, 8, 0, 8}));

    assertThat(values(stump(), table, table)).containsExactly(0, 8, 0, 8);
  }

  @Test
  void aWeightActsAsThatManyRows() {
    Table weighted =
        Table.of(
            Column.of("x", new double[] {1, 1, 2, 2}),
            Column.of("y", new double[] {0, 4, 8, 1000}),
            Column.of("w", new int[] {3, 1, 4, 0}));
    try (GHistIndexMatrix index = GHist.builder().label("y").weight("w").build().index(weighted)) {
      assertThat(values(stump().build().train(index).predict(index))).containsExactly(1, 1, 8, 8);
    }
  }

  @Test
  void lightRowsAreFittedBesideRowsAMillionTimesAsHeavy() {
    Table table =
        Table.of(
            Column.of("x", new double[] {1, 2, 3, 4}),
            Column.of("y", new double[] {0, 8, 1, 7}),
            Column.of("w", new double[] {1e6, 1e6, 1, 1}));
    try (GHistIndexMatrix index = GHist.builder().label("y").weight("w").build().index(table)) {
      assertThat(values(stump().depth(3).minChildWeight(0).build().train(index).predict(index)))
          .containsExactly(new double[] {0, 8, 1, 7}, within(0.05));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, -1})
  void oneOfTwoClassesMayBeTheFeaturesMissingValue(double missing) {
    GHist ghist = GHist.builder().label("y").missing(missing).build();

    assertThat(
            train(Booster.builder(), ghist, table(new double[2], new double[] {missing, 1}))
                .classes())
        .hasSize(2);
  }

  /** A tree that is grown by trying every split of every node is the reference. */
  @Test
  void aTreeTakesTheBestSplitAtEveryNode() {
    try (GHistIndexMatrix index =
        GHist.builder().label("y").maxBins(16).build().index(random(600, 1, y -> y))) {
      double[] labels = new double[600];
      index.label().orElseThrow().readDoubles(0, labels.length, labels);
      double[] expected = new double[labels.length];
      growPlainly(index, labels, IntStream.range(0, labels.length).toArray(), 4, expected);

      assertThat(values(stump().depth(4).build().train(index).predict(index)))
          .containsExactly(expected, within(1e-3));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 3})
  void theModelDependsOnNeitherThreadsNorLayoutNorWidth(int classes) {
    Table table =
        random(70_000, 2, y -> classes == 0 ? y : Math.clamp(Math.round(y), 0, classes - 1));
    Booster.Builder settings =
        Booster.builder()
            .objective(classes == 0 ? Objective.REGRESSION : Objective.CLASSIFICATION)
            .trees(3)
            .rowSample(0.8)
            .featureSample(0.8);
    List<Tree> expected = train(settings.threads(1), GHIST, table).trees;

    assertThat(train(settings.threads(7), GHIST, table).trees).isEqualTo(expected);
    assertThat(train(settings, GHist.builder().label("y").bits(16).build(), table).trees)
        .isEqualTo(expected);
    assertThat(
            train(settings, GHist.builder().label("y").layout(Layout.SPARSE).build(), table).trees)
        .isEqualTo(expected);
    assertThat(train(settings.seed(1), GHIST, table).trees).isNotEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void probabilitiesApproachTheSharesOfTheClasses(int classes) {
    double[] x = IntStream.range(0, 2000).mapToDouble(row -> row % 2).toArray();
    String[] y =
        IntStream.range(0, 2000)
            .mapToObj(row -> row % 2 == 0 || row < 400 ? "c" + row / 2 % classes : "c0")
            .toArray(String[]::new);
    try (GHistIndexMatrix index = GHIST.index(Table.of(Column.of("x", x), Column.of("y", y)))) {
      Predictions predicted = Booster.builder().trees(200).build().train(index).predict(index);

      assertThat(predicted.probability(0, 1)).isCloseTo(1.0 / classes, within(0.002));
      assertThat(predicted.probability(1, 0)).isCloseTo(0.8 + 0.2 / classes, within(0.002));
      assertThat(predicted.label(1)).isEqualTo("c0");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 3})
  void blocksOfRowsArePredictedAsSingleRowsAre(int classes) {
    Table table =
        random(3001, 6, y -> classes == 0 ? y : Math.clamp(Math.round(y), 0, classes - 1));
    List<Column> columns = new ArrayList<>(table.columns());
    HostColumn y = (HostColumn) columns.getLast();
    columns.add(
        Column.of(
            "c",
            IntStream.range(0, 3001)
                .mapToObj(row -> "c" + Math.round(y.getDouble(row) * 7 + row % 80))
                .toArray(String[]::new)));
    try (GHistIndexMatrix index = GHIST.index(Table.of(columns))) {
      BoostedModel model =
          Booster.builder()
              .objective(classes == 0 ? Objective.REGRESSION : Objective.CLASSIFICATION)
              .trees(9)
              .build()
              .train(index);
      assertThat(FlatForest.suits(model.trees, index)).isTrue();
      Predictions all = model.predict(index);

      for (int row = 0; row < index.rows(); row++) {
        Predictions one = model.predictBins(index.row(row));
        assertThat(classes == 0 ? all.value(row) : all.probability(row, 1))
            .isEqualTo(classes == 0 ? one.value(0) : one.probability(0, 1));
      }
    }
  }

  /** Only an index of bytes that is too large for the cache is swept, and only by few threads. */
  @Test
  void aSweepOverALargeIndexGrowsTheSameTrees() {
    SplittableRandom random = new SplittableRandom(7);
    List<Column> columns = new ArrayList<>(random(300_000, 7, y -> y).columns());
    while (columns.size() < 31) {
      columns.add(
          Columns.random(
              "more" + columns.size(), ColumnType.INT8, Shape.NORMAL, 300_000, 0.1, random));
    }
    Booster.Builder settings = Booster.builder().trees(2).rowSample(0.9);
    try (GHistIndexMatrix index = GHIST.index(Table.of(columns))) {
      List<Range> two = List.of(new Range(0, 50_000), new Range(50_000, 100_000));
      assertThat(Sweep.suits(new IndexRows(index), two, 2)).isTrue();
      assertThat(Sweep.suits(new IndexRows(index), two, 64)).isFalse();

      assertThat(settings.threads(1).build().train(index).trees)
          .isEqualTo(settings.threads(32).build().train(index).trees);
    }
  }

  @Test
  void rowsOutsideASampleStillGetTheirTrees() {
    Table table =
        table(
            IntStream.range(0, 1000).mapToDouble(row -> row % 2).toArray(),
            IntStream.range(0, 1000).mapToDouble(row -> row % 2 * 8).toArray());

    assertThat(values(stump().trees(5).rowSample(0.3), table, Samples.x(0, 1)))
        .containsExactly(new double[] {0, 8}, within(1e-6));
  }

  @Test
  void earlyStoppingKeepsTheBestRound() {
    List<Double> losses = new ArrayList<>();
    Booster booster =
        Booster.builder()
            .trees(1000)
            .learningRate(0.5)
            .patience(5)
            .listener((_, loss) -> losses.add(loss.orElseThrow()))
            .build();
    try (GHistIndexMatrix train = GHIST.index(random(500, 3, y -> y));
        GHistIndexMatrix heldOut = GHIST.index(random(500, 4, y -> y), train.cuts())) {
      BoostedModel model = booster.train(train, heldOut);

      assertThat(model.rounds())
          .isEqualTo(losses.indexOf(Collections.min(losses)) + 1)
          .isEqualTo(losses.size() - 5);
      Predictions predicted = model.predict(heldOut);
      double squares =
          IntStream.range(0, 500)
              .mapToDouble(
                  row ->
                      Math.pow(
                          predicted.value(row) - heldOut.label().orElseThrow().getDouble(row), 2))
              .sum();
      assertThat(Math.sqrt(squares / 500)).isCloseTo(Collections.min(losses), within(1e-12));
    }
  }

  @Test
  void validationLabelsAreMatchedByText() {
    List<Double> losses = new ArrayList<>();
    Booster booster =
        Booster.builder()
            .minChildWeight(0)
            .listener((_, loss) -> losses.add(loss.orElseThrow()))
            .build();
    try (GHistIndexMatrix train =
            GHIST.index(
                Table.of(
                    Column.of("x", new int[] {1, 2}), Column.of("y", new String[] {"no", "yes"})));
        GHistIndexMatrix onlyYes =
            GHIST.index(
                Table.of(Column.of("x", new int[] {2}), Column.of("y", new String[] {"yes"})),
                train.cuts());
        GHistIndexMatrix other =
            GHIST.index(
                Table.of(
                    Column.of("x", new int[] {2, 2}), Column.of("y", new String[] {"no", "Yes"})),
                train.cuts())) {
      booster.train(train, onlyYes);

      assertThat(losses.getLast()).isLessThan(0.2);
      assertThatThrownBy(() -> booster.train(train, other))
          .hasMessageContaining("is 'Yes' in row 1 of the validation data");
    }
  }

  @Test
  void importanceFollowsWhatTheLabelDependsOn() {
    double[] shares =
        train(Booster.builder().trees(20), GHIST, random(5000, 5, y -> y)).importance();

    assertThat(Arrays.stream(shares).sum()).isCloseTo(1, within(1e-12));
    assertThat(shares[0]).isGreaterThan(0.3);
    assertThat(shares[4]).isLessThan(0.01);
  }

  @Test
  void theLabelDecidesTheObjective() {
    assertThat(fit(-1, 1, 1).classes()).containsExactly("-1", "1");
    assertThat(fit(0.5, 0.25, 0.5).classes()).containsExactly("0.25", "0.5");
    assertThat(fit(1, 2, 3.5).objective()).isEqualTo(Objective.REGRESSION);
    assertThat(fit(Samples.upTo(33)).objective()).isEqualTo(Objective.REGRESSION);
    assertThatThrownBy(() -> fit(1, 2, 3)).hasMessageContaining("--objective");
    assertThatThrownBy(() -> fit(1, 2, NAN)).hasMessageContaining("missing in row 2");
    assertThatThrownBy(() -> fit(1.5, 2, 1 / 0.0)).hasMessageContaining("infinite in row 2");
    assertThatThrownBy(() -> fit(1.5, 2, 1e200)).hasMessageContaining("scale the labels");
    Booster.Builder classifier = Booster.builder().objective(Objective.CLASSIFICATION);
    assertThat(train(classifier, GHIST, table(new double[3], new double[] {10, 9, 11})).classes())
        .containsExactly("9", "10", "11");
    assertThatThrownBy(() -> train(classifier, GHIST, table(new double[2], new double[2])))
        .hasMessageContaining("only one value");
    assertThatThrownBy(() -> train(classifier, GHIST, random(1001, 1, y -> y)))
        .hasMessageContaining("more than 1000");
    assertThatThrownBy(() -> train(classifier, GHist.builder().build(), Samples.x(1)))
        .hasMessageContaining("--label");
  }

  @Test
  void anInterruptEndsTheTraining() {
    Booster.Builder settings =
        Booster.builder().listener((_, _) -> Thread.currentThread().interrupt());

    assertThatThrownBy(() -> train(settings, GHIST, random(100, 1, y -> y)))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  private static void growPlainly(
      GHistIndexMatrix index, double[] labels, int[] rows, int depth, double[] means) {
    double best = squares(labels, rows) + 1e-9;
    int[][] sides = {};
    for (int f = 0; depth > 0 && f < index.features(); f++) {
      int[] bins = index.column(f);
      for (int choice = 0; choice < 2 * index.cuts().feature(f).bins(); choice++) {
        int last = choice / 2;
        boolean missingLeft = choice % 2 == 1;
        IntPredicate isLeft = row -> bins[row] < 0 ? missingLeft : bins[row] <= last;
        int[] left = Arrays.stream(rows).filter(isLeft).toArray();
        int[] right = Arrays.stream(rows).filter(isLeft.negate()).toArray();
        if (squares(labels, left) + squares(labels, right) > best) {
          best = squares(labels, left) + squares(labels, right);
          sides = new int[][] {left, right};
        }
      }
    }
    double mean = Arrays.stream(rows).mapToDouble(row -> labels[row]).average().orElseThrow();
    Arrays.stream(rows).forEach(row -> means[row] = mean);
    for (int[] side : sides) {
      growPlainly(index, labels, side, depth - 1, means);
    }
  }

  /** The part of the squared labels that their mean explains; NaN for no rows. */
  private static double squares(double[] labels, int[] rows) {
    return Math.pow(Arrays.stream(rows).mapToDouble(row -> labels[row]).sum(), 2) / rows.length;
  }

  /** Five features with gaps, of which the label depends on the first three. */
  static Table random(int rows, long seed, DoubleUnaryOperator toLabel) {
    SplittableRandom random = new SplittableRandom(seed);
    double[][] x = new double[5][rows];
    double[] y = new double[rows];
    for (int row = 0; row < rows; row++) {
      for (double[] feature : x) {
        feature[row] = random.nextGaussian();
      }
      y[row] =
          toLabel.applyAsDouble(x[0][row] + x[1][row] * x[2][row] + 0.3 * random.nextGaussian());
      x[random.nextInt(x.length)][row] += row % 3 == 0 ? NAN : 0;
    }
    List<Column> columns =
        new ArrayList<>(
            IntStream.range(0, x.length).mapToObj(f -> Column.of("f" + f, x[f])).toList());
    columns.add(Column.of("y", y));
    return Table.of(columns);
  }

  private static BoostedModel fit(double... labels) {
    return train(Booster.builder().trees(1), GHIST, table(Samples.upTo(labels.length), labels));
  }

  private static Table table(double[] x, double[] y) {
    return Table.of(Column.of("x", x), Column.of("y", y));
  }

  private static BoostedModel train(Booster.Builder settings, GHist ghist, Table table) {
    try (GHistIndexMatrix index = ghist.index(table)) {
      return settings.build().train(index);
    }
  }

  private static double[] values(Booster.Builder settings, Table train, Table test) {
    BoostedModel model = train(settings, GHIST, train);
    try (GHistIndexMatrix index = GHIST.index(test, model.cuts())) {
      return values(model.predict(index));
    }
  }

  private static double[] values(Predictions predicted) {
    return IntStream.range(0, predicted.rows()).mapToDouble(predicted::value).toArray();
  }
}
