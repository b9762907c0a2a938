package io.ghist.smile;

import static java.util.Objects.requireNonNull;

import io.ghist.GHist;
import io.ghist.boost.BoostedModel;
import io.ghist.boost.Booster;
import io.ghist.boost.Objective;
import io.ghist.boost.Predictions;
import java.io.Serial;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import smile.data.DataFrame;
import smile.data.Tuple;
import smile.data.formula.Formula;
import smile.data.type.StructType;
import smile.regression.DataFrameRegression;
import smile.regression.GradientTreeBoost;

/**
 * Histogram gradient boosting by least squares, in the place of Smile's {@link GradientTreeBoost}.
 * Immutable, thread-safe and serialisable.
 *
 * {@snippet :
 * GHistRegression model = GHistRegression.fit(Formula.lhs("y"), train);
 * double[] predicted = model.predict(test);
 * }
 */
public final class GHistRegression implements DataFrameRegression {
  @Serial private static final long serialVersionUID = 1;

  private final FrameModel model;

  private GHistRegression(
      Formula formula,
      DataFrame frame,
      @Nullable DataFrame validation,
      GHist ghist,
      Booster booster) {
    model = FrameModel.fit(formula, frame, validation, ghist, booster.with(Objective.REGRESSION));
  }

  /** Trains with the defaults of {@link GHist} and {@link Booster}. */
  public static GHistRegression fit(Formula formula, DataFrame frame) {
    return fit(formula, frame, GHist.builder().build(), Booster.builder().build());
  }

  /**
   * Trains with the settings that come closest to Smile's options.
   *
   * @throws IllegalArgumentException if they have test data, a controller, or another loss than
   *     least squares
   */
  public static GHistRegression fit(
      Formula formula, DataFrame frame, GradientTreeBoost.Options options) {
    return fit(formula, frame, GHist.builder().build(), SmileOptions.booster(options));
  }

  /** Trains with settings for the bins and for the trees, whatever objective these name. */
  public static GHistRegression fit(
      Formula formula, DataFrame frame, GHist ghist, Booster booster) {
    return new GHistRegression(formula, frame, null, ghist, booster);
  }

  /** Trains until the error of the validation rows stops falling. */
  public static GHistRegression fit(
      Formula formula, DataFrame frame, DataFrame validation, GHist ghist, Booster booster) {
    return new GHistRegression(formula, frame, requireNonNull(validation), ghist, booster);
  }

  @Override
  public Formula formula() {
    return model.formula();
  }

  /** Returns the features, as they were in training. */
  @Override
  public StructType schema() {
    return model.schema();
  }

  /** Returns the trees and their cuts, which predict and save without Smile. */
  public BoostedModel model() {
    return model.boosted();
  }

  /** Returns each feature's share of the gain of all splits, in the order of {@link #schema}. */
  public double[] importance() {
    return model.boosted().importance();
  }

  @Override
  public double predict(Tuple tuple) {
    return model.predict(tuple).value(0);
  }

  /** Bins a frame in one build, and predicts its rows on all cores. */
  @Override
  public double[] predict(DataFrame frame) {
    Predictions predictions = model.predict(frame);
    return IntStream.range(0, predictions.rows()).mapToDouble(predictions::value).toArray();
  }
}
