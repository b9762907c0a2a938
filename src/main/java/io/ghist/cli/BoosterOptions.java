package io.ghist.cli;

import io.ghist.boost.Booster;
import io.ghist.boost.Objective;
import java.util.List;
import org.apache.commons.cli.Option;

/** The options that are settings of a {@link Booster}. */
final class BoosterOptions {
  static final Option PATIENCE =
      Command.option(
          "patience", "N", "Stop after N rounds without a better validation loss. Default: 20.");

  private static final Option OBJECTIVE =
      Command.option(
          "objective", "KIND", "regression or classification. Default: what the label shows.");
  private static final Option TREES =
      Command.option("trees", "N", "The most rounds of boosting. Default: 100.");
  private static final Option DEPTH =
      Command.option("depth", "N", "The most splits on the way to a leaf, 1 to 64. Default: 6.");
  private static final Option LEARNING_RATE =
      Command.option("learning-rate", "R", "The share of each tree's step to take. Default: 0.1.");
  private static final Option LAMBDA =
      Command.option("lambda", "X", "The L2 penalty on the values of leaves. Default: 1.");
  private static final Option MIN_CHILD_WEIGHT =
      Command.option("min-child-weight", "X", "The least sum of hessians in a leaf. Default: 1.");
  private static final Option ROW_SAMPLE =
      Command.option("row-sample", "R", "The share of the rows for each tree. Default: 1.");
  private static final Option FEATURE_SAMPLE =
      Command.option("feature-sample", "R", "The share of the features for each tree. Default: 1.");
  private static final Option SEED =
      Command.option("seed", "N", "The seed of those samples. Default: 0.");

  static final List<Option> ALL =
      List.of(
          PATIENCE,
          OBJECTIVE,
          TREES,
          DEPTH,
          LEARNING_RATE,
          LAMBDA,
          MIN_CHILD_WEIGHT,
          ROW_SAMPLE,
          FEATURE_SAMPLE,
          SEED);

  private BoosterOptions() {}

  static Booster.Builder configure(Arguments arguments) {
    Booster.Builder builder = Booster.builder();
    arguments.ifText(OBJECTIVE, text -> builder.objective(Objective.parse(text)));
    arguments.ifInteger(TREES, builder::trees);
    arguments.ifInteger(DEPTH, builder::depth);
    arguments.ifNumber(LEARNING_RATE, builder::learningRate);
    arguments.ifNumber(LAMBDA, builder::lambda);
    arguments.ifNumber(MIN_CHILD_WEIGHT, builder::minChildWeight);
    arguments.ifNumber(ROW_SAMPLE, builder::rowSample);
    arguments.ifNumber(FEATURE_SAMPLE, builder::featureSample);
    arguments.ifInteger(PATIENCE, builder::patience);
    arguments.ifText(SEED, text -> builder.seed(Long.parseLong(text)));
    arguments.ifInteger(BuildOptions.THREADS, builder::threads);
    return builder;
  }

  /** Returns the most rounds, from arguments that {@link #configure} has accepted. */
  static int rounds(Arguments arguments) {
    String text = arguments.text(TREES);
    return text == null ? Booster.DEFAULT_TREES : Integer.parseInt(text);
  }
}
