package io.ghist.smile;

import io.ghist.boost.Booster;
import org.jspecify.annotations.Nullable;
import smile.model.cart.Loss;

/** Translates the options of Smile's boosting, and refuses those that have no counterpart. */
final class SmileOptions {
  /** The most that a row adds to the hessian of the logistic loss. */
  private static final double ROW_HESSIAN = 0.25;

  private SmileOptions() {}

  static Booster booster(smile.classification.GradientTreeBoost.Options options) {
    checkUnwatched(options.test(), options.controller());
    return Booster.builder()
        .trees(options.ntrees())
        .depth(depth(options.maxDepth(), options.maxNodes()))
        .minChildWeight(options.nodeSize() * ROW_HESSIAN)
        .learningRate(options.shrinkage())
        .rowSample(options.subsample())
        .build();
  }

  static Booster booster(smile.regression.GradientTreeBoost.Options options) {
    checkUnwatched(options.test(), options.controller());
    // A loss has no equals, and shows its kind only in its name.
    if (!options.loss().toString().equals(Loss.ls().toString())) {
      throw new IllegalArgumentException(
          "ghist fits least squares, not " + options.loss() + "; give the options Loss.ls()");
    }
    return Booster.builder()
        .trees(options.ntrees())
        .depth(depth(options.maxDepth(), options.maxNodes()))
        .minChildWeight(options.nodeSize())
        .learningRate(options.shrinkage())
        .rowSample(options.subsample())
        .build();
  }

  /** Smile's depth counts the root, and it limits the leaves too: this is the depth they need. */
  private static int depth(int maxDepth, int maxLeaves) {
    return Math.min(maxDepth - 1, Integer.SIZE - Integer.numberOfLeadingZeros(maxLeaves - 1));
  }

  private static void checkUnwatched(@Nullable Object test, @Nullable Object controller) {
    if (test != null || controller != null) {
      throw new IllegalArgumentException(
          "ghist takes no test data or controller in Smile's options; give fit a validation frame, or a Booster with a listener");
    }
  }
}
