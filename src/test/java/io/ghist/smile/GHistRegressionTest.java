package io.ghist.smile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.ghist.GHist;
import io.ghist.boost.Booster;
import org.junit.jupiter.api.Test;
import smile.data.DataFrame;
import smile.data.formula.Formula;
import smile.data.vector.ValueVector;
import smile.model.cart.Loss;
import smile.regression.GradientTreeBoost;
import smile.validation.CrossValidation;
import smile.validation.metric.RMSE;

class GHistRegressionTest {
  private static final Formula FORMULA = Formula.lhs("y");
  private static final GHist GHIST = GHist.builder().build();

  @Test
  void framesTuplesAndACopyAgree() throws Exception {
    GHistRegression model = GHistRegression.fit(FORMULA, Frames.measured(1));
    DataFrame test = Frames.measured(2);
    double[] predicted = model.predict(test.drop("y"));
    assertThat(RMSE.of(test.column("y").toDoubleArray(), predicted)).isLessThan(0.15);
    assertThat(test.stream().mapToDouble(model::predict).toArray()).isEqualTo(predicted);
    assertThat(Frames.serialised(model, GHistRegression.class).predict(test)).isEqualTo(predicted);
    assertThat(model.importance()[model.schema().indexOf("noise")]).isLessThan(0.01);
  }

  @Test
  void crossValidates() {
    assertThat(
            CrossValidation.regression(3, FORMULA, Frames.measured(1), GHistRegression::fit)
                .avg()
                .r2())
        .isGreaterThan(0.99);
  }

  @Test
  void fewWholeNumbersAreAmounts() {
    DataFrame frame = Frames.classified(1, 10, 20, 30);
    double[] predicted = GHistRegression.fit(FORMULA, frame).predict(frame);
    assertThat(RMSE.of(frame.column("y").toDoubleArray(), predicted)).isLessThan(1);
  }

  @Test
  void aWeightIsNoFeatureAndIsNotNeededLater() {
    DataFrame frame =
        new DataFrame(
            ValueVector.of("x", new int[] {1, 1}),
            ValueVector.of("w", new int[] {1, 3}),
            ValueVector.of("y", new double[] {0, 4}));
    GHistRegression model =
        GHistRegression.fit(
            FORMULA, frame, GHist.builder().weight("w").build(), Booster.builder().build());
    assertThat(model.schema().names()).containsExactly("x");
    assertThat(model.predict(frame.select("x"))).containsExactly(new double[] {3, 3}, within(1e-3));
  }

  @Test
  void validationRowsStopTheTraining() {
    DataFrame zeros = Frames.features(2).add(ValueVector.of("y", new double[Frames.ROWS]));
    Booster booster = Booster.builder().patience(2).build();
    GHistRegression model = GHistRegression.fit(FORMULA, Frames.measured(1), zeros, GHIST, booster);
    assertThat(model.model().rounds()).isLessThan(10);
  }

  @Test
  void takesSmilesOptionsForLeastSquaresOnly() {
    DataFrame frame = Frames.measured(1);
    GradientTreeBoost.Options options =
        new GradientTreeBoost.Options(Loss.ls(), 9, 3, 64, 30, 0.2, 1, null, null);
    Booster same = Booster.builder().trees(9).depth(2).minChildWeight(30).learningRate(0.2).build();
    assertThat(GHistRegression.fit(FORMULA, frame, options).predict(frame))
        .isEqualTo(GHistRegression.fit(FORMULA, frame, GHIST, same).predict(frame));
    assertThatThrownBy(() -> GHistRegression.fit(FORMULA, frame, new GradientTreeBoost.Options(9)))
        .hasMessageContaining("Loss.ls()");
  }
}
