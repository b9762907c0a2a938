package io.ghist.smile;

import static java.util.Objects.requireNonNull;

import io.ghist.GHist;
import io.ghist.boost.BoostedModel;
import io.ghist.boost.Booster;
import io.ghist.boost.Objective;
import io.ghist.boost.Predictions;
import java.io.Serial;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import smile.classification.DataFrameClassifier;
import smile.classification.GradientTreeBoost;
import smile.data.DataFrame;
import smile.data.Tuple;
import smile.data.formula.Feature;
import smile.data.formula.Formula;
import smile.data.type.StructType;

/**
 * Histogram gradient boosting in the place of Smile's {@link GradientTreeBoost}. It predicts the
 * response's own integers, or the codes of its levels. Immutable, thread-safe and serialisable.
 *
 * {@snippet :
 * GHistClassifier model = GHistClassifier.fit(Formula.lhs("y"), train);
 * int[] predicted = model.predict(test);
 * }
 */
public final class GHistClassifier implements DataFrameClassifier {
  @Serial private static final long serialVersionUID = 1;

  private final FrameModel model;
  private final Classes classes;

  private GHistClassifier(FrameModel model, Classes classes) {
    this.model = model;
    this.classes = classes;
  }

  /** Trains with the defaults of {@link GHist} and {@link Booster}. */
  public static GHistClassifier fit(Formula formula, DataFrame frame) {
    return fit(formula, frame, GHist.builder().build(), Booster.builder().build());
  }

  /**
   * Trains with the settings that come closest to Smile's options.
   *
   * @throws IllegalArgumentException if they have test data or a controller
   */
  public static GHistClassifier fit(
      Formula formula, DataFrame frame, GradientTreeBoost.Options options) {
    return fit(formula, frame, GHist.builder().build(), SmileOptions.booster(options));
  }

  /** Trains with settings for the bins and for the trees, whatever objective these name. */
  public static GHistClassifier fit(
      Formula formula, DataFrame frame, GHist ghist, Booster booster) {
    return train(formula, frame, null, ghist, booster);
  }

  /** Trains until the loss of the validation rows stops falling. */
  public static GHistClassifier fit(
      Formula formula, DataFrame frame, DataFrame validation, GHist ghist, Booster booster) {
    return train(formula, frame, requireNonNull(validation), ghist, booster);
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
  public int numClasses() {
    return classes.labels().length;
  }

  /** Returns the classes, ascending, which is the order of their probabilities. */
  @Override
  public int[] classes() {
    return classes.labels().clone();
  }

  /**
   * Returns whether the classes are 0, 1, 2 and so on. Probabilities can be had for any, but
   * Smile's validation looks them up by the class itself, and fails on a soft model with others.
   */
  @Override
  public boolean isSoft() {
    return classes.labels()[0] == 0 && classes.labels()[numClasses() - 1] == numClasses() - 1;
  }

  @Override
  public int predict(Tuple tuple) {
    return label(model.predict(tuple), 0);
  }

  @Override
  public int predict(Tuple tuple, double[] posteriori) {
    if (posteriori.length != numClasses()) {
      throw new IllegalArgumentException(
          "the array of probabilities must have %d elements, one per class, not %d"
              .formatted(numClasses(), posteriori.length));
    }
    Predictions predictions = model.predict(tuple);
    fill(posteriori, predictions, 0);
    return label(predictions, 0);
  }

  /** Bins a frame in one build, and predicts its rows on all cores. */
  @Override
  public int[] predict(DataFrame frame) {
    return labels(model.predict(frame));
  }

  /** As {@link #predict(DataFrame)}, adding each row's probabilities to a list. */
  @Override
  public int[] predict(DataFrame frame, List<double[]> posteriori) {
    Predictions predictions = model.predict(frame);
    for (int row = 0; row < predictions.rows(); row++) {
      double[] probabilities = new double[numClasses()];
      fill(probabilities, predictions, row);
      posteriori.add(probabilities);
    }
    return labels(predictions);
  }

  private static GHistClassifier train(
      Formula formula,
      DataFrame frame,
      @Nullable DataFrame validation,
      GHist ghist,
      Booster booster) {
    Feature response = Formulas.response(formula, Fields.schema(frame));
    Classes.check(Formulas.evaluate(response, frame));
    FrameModel model =
        FrameModel.fit(formula, frame, validation, ghist, booster.with(Objective.CLASSIFICATION));
    return new GHistClassifier(model, Classes.of(response.field(), model.boosted().classes()));
  }

  private int[] labels(Predictions predictions) {
    return IntStream.range(0, predictions.rows()).map(row -> label(predictions, row)).toArray();
  }

  private int label(Predictions predictions, int row) {
    return classes.labels()[classes.positions()[predictions.likeliest(row)]];
  }

  private void fill(double[] posteriori, Predictions predictions, int row) {
    Arrays.fill(posteriori, 0);
    for (int trained = 0; trained < classes.positions().length; trained++) {
      posteriori[classes.positions()[trained]] = predictions.probability(row, trained);
    }
  }
}
