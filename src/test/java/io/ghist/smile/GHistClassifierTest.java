package io.ghist.smile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.ghist.GHist;
import io.ghist.boost.Booster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import smile.classification.GradientTreeBoost;
import smile.data.DataFrame;
import smile.data.formula.Formula;
import smile.data.formula.Terms;
import smile.data.measure.NominalScale;
import smile.data.vector.ValueVector;
import smile.validation.ClassificationMetrics;
import smile.validation.CrossValidation;
import smile.validation.metric.Accuracy;

class GHistClassifierTest {
  private static final Formula FORMULA = Formula.lhs("y");
  private static final GHist GHIST = GHist.builder().build();
  private static final Booster QUICK = Booster.builder().trees(15).learningRate(0.5).build();

  static Stream<int[]> classes() {
    return Stream.of(
        new int[] {0, 1}, new int[] {3, 7}, new int[] {0, 1, 2}, new int[] {2, 3, 20, 100});
  }

  @ParameterizedTest
  @MethodSource("classes")
  void predictsTheFramesOwnLabels(int[] classes) {
    GHistClassifier model = fit(FORMULA, Frames.classified(1, classes));
    DataFrame test = Frames.classified(2, classes);
    assertThat(model.classes()).isEqualTo(classes);
    assertThat(Accuracy.of(test.column("y").toIntArray(), bothWays(model, test.drop("y"))))
        .isGreaterThan(0.95);
  }

  @ParameterizedTest
  @MethodSource("classes")
  void crossValidates(int[] classes) {
    ClassificationMetrics metrics =
        CrossValidation.classification(
                3, FORMULA, Frames.classified(1, classes), GHistClassifierTest::fit)
            .avg();
    assertThat(metrics.accuracy()).isGreaterThan(0.9);
    if (classes[0] == 0) {
      assertThat(metrics.crossEntropy()).isLessThan(0.3);
    }
  }

  @Test
  void labelsMayBeNegative() {
    predictsTheFramesOwnLabels(new int[] {-1, 1});
  }

  @Test
  void aNominalResponseKeepsItsCodesAndItsUnusedLevels() {
    DataFrame frame = Frames.classified(1, 0, 2, 3);
    int[] codes = frame.column("y").toIntArray();
    frame.set("y", Frames.nominal("y", new NominalScale("z", "unused", "m", "a"), codes));
    GHistClassifier model = fit(FORMULA, frame);
    assertThat(model.classes()).containsExactly(0, 1, 2, 3);
    assertThat(Accuracy.of(codes, bothWays(model, frame))).isGreaterThan(0.98);
    ClassificationMetrics metrics =
        CrossValidation.stratify(3, FORMULA, frame, GHistClassifierTest::fit).avg();
    assertThat(metrics.crossEntropy()).isLessThan(0.3);
  }

  @Test
  void aBooleanResponseIsZeroOrOne() {
    DataFrame frame = Frames.classified(1, 0, 1);
    int[] truth = frame.column("y").toIntArray();
    frame.set("y", ValueVector.of("y", frame.column("y").eq(1)));
    assertThat(Accuracy.of(truth, fit(FORMULA, frame).predict(frame))).isGreaterThan(0.98);
  }

  @Test
  void takesSmilesDefaultCallAndItsOptions() {
    DataFrame train = Frames.classified(1, 0, 1);
    GHistClassifier model = GHistClassifier.fit(FORMULA, train);
    assertThat(ClassificationMetrics.of(model, FORMULA, Frames.classified(2, 0, 1)).auc())
        .isGreaterThan(0.98);
    assertThat(model.schema().names()).containsExactly("x", "noise", "colour");
    assertThat(model.importance()[0]).isGreaterThan(0.9);
    GradientTreeBoost.Options options =
        new GradientTreeBoost.Options(7, 20, 6, 8, 0.3, 0.7, null, null);
    Booster same =
        Booster.builder()
            .trees(7)
            .depth(3)
            .minChildWeight(2)
            .learningRate(0.3)
            .rowSample(0.7)
            .build();
    assertThat(posteriori(GHistClassifier.fit(FORMULA, train, options), train))
        .containsExactlyElementsOf(
            posteriori(GHistClassifier.fit(FORMULA, train, GHIST, same), train));
  }

  @Test
  void survivesSerialisationWithItsTerms() throws Exception {
    Formula formula = Formula.of("y", Terms.log("x"), Terms.$("colour"));
    GHistClassifier model = fit(formula, Frames.classified(1, 4, 8, 9));
    GHistClassifier copy = Frames.serialised(model, GHistClassifier.class);
    DataFrame test = Frames.features(2).drop("noise");
    assertThat(bothWays(copy, test)).isEqualTo(model.predict(test));
    assertThat(posteriori(copy, test)).containsExactlyElementsOf(posteriori(model, test));
    assertThat(copy.schema()).isEqualTo(model.schema());
  }

  @Test
  void threadsMayPredictTuplesOfDifferentSchemas() {
    GHistClassifier model =
        fit(Formula.of("y", Terms.log("x"), Terms.dot()), Frames.classified(1, 0, 1));
    DataFrame test = Frames.features(2);
    List<DataFrame> forms = List.of(test, test.select("colour", "noise", "x"));
    IntStream rows = IntStream.range(0, test.size()).parallel();
    assertThat(rows.map(row -> model.predict(forms.get(row % 2).get(row))).toArray())
        .isEqualTo(model.predict(test));
  }

  @Test
  void validationRowsStopTheTraining() {
    Booster booster = Booster.builder().patience(2).build();
    DataFrame contrary = Frames.classified(2, 1, 0);
    GHistClassifier model =
        GHistClassifier.fit(FORMULA, Frames.classified(1, 0, 1), contrary, GHIST, booster);
    assertThat(model.model().rounds()).isLessThan(3);
  }

  @Test
  void badInputIsNamed() {
    DataFrame frame = Frames.classified(1, 0, 1);
    DataFrame texts =
        Frames.features(1)
            .add(ValueVector.of("y", Frames.fill(String[]::new, row -> "" + row % 2)));
    DataFrame gap =
        Frames.features(1)
            .add(
                ValueVector.ofNullable(
                    "y", Frames.fill(Integer[]::new, r -> r == 9 ? null : r % 2)));
    assertThatThrownBy(() -> fit(FORMULA, texts)).hasMessageContaining("factorize");
    assertThatThrownBy(() -> fit(FORMULA, gap)).hasMessageContaining("missing in row 9");
    assertThatThrownBy(() -> fit(FORMULA, Frames.measured(1)))
        .hasMessageContaining("GHistRegression");
    assertThatThrownBy(() -> fit(Formula.rhs("x"), frame)).hasMessageContaining("no response");
    assertThatThrownBy(() -> fit(Formula.lhs("z"), frame)).hasMessageContaining("no column 'z'");
    assertThatThrownBy(
            () -> GHistClassifier.fit(FORMULA, frame, GHist.builder().label("x").build(), QUICK))
        .hasMessageContaining("name 'x' as the label");
    GradientTreeBoost.Options tested = new GradientTreeBoost.Options(1, 2, 2, 1, 1, 1, frame, null);
    assertThatThrownBy(() -> GHistClassifier.fit(FORMULA, frame, tested))
        .hasMessageContaining("validation frame");
    assertThatThrownBy(() -> fit(FORMULA, frame).predict(frame.get(0), new double[3]))
        .hasMessageContaining("must have 2 elements");
  }

  private static GHistClassifier fit(Formula formula, DataFrame frame) {
    return GHistClassifier.fit(formula, frame, GHIST, QUICK);
  }

  private static List<double[]> posteriori(GHistClassifier model, DataFrame frame) {
    List<double[]> rows = new ArrayList<>();
    model.predict(frame, rows);
    return rows;
  }

  /** Predicts a frame, and checks that its tuples agree and that each class is the likeliest. */
  private static int[] bothWays(GHistClassifier model, DataFrame frame) {
    int[] whole = model.predict(frame);
    List<double[]> posteriori = posteriori(model, frame);
    double[] alone = new double[model.numClasses()];
    for (int row = 0; row < frame.size(); row++) {
      assertThat(model.predict(frame.get(row))).isEqualTo(whole[row]);
      assertThat(model.predict(frame.get(row), alone)).isEqualTo(whole[row]);
      assertThat(alone).isEqualTo(posteriori.get(row));
      assertThat(Arrays.stream(alone).sum()).isCloseTo(1, within(1e-6));
      assertThat(alone[Arrays.binarySearch(model.classes(), whole[row])])
          .isEqualTo(Arrays.stream(alone).max().orElseThrow());
    }
    return whole;
  }
}
