package io.ghist.boost;

import io.ghist.index.GHistIndexMatrix;
import java.util.Arrays;
import java.util.Objects;

/**
 * The sums of some rows' gradients and hessians in each bin of each feature. They are exact sums of
 * the {@link Gradients}, so those of a node's children add up to the node's own. Immutable.
 */
public final class GradientHistogram {
  /** Each feature's first global bin, then the number of bins. */
  final int[] offsets;

  final Gradients gradients;

  /** In steps, the gradient and then the hessian of each global bin, and last those of all rows. */
  final long[] sums;

  GradientHistogram(int[] offsets, Gradients gradients, long[] sums) {
    this.offsets = offsets;
    this.gradients = gradients;
    this.sums = sums;
  }

  /** Returns the sum of the gradients of all its rows. */
  public double gradient() {
    return sums[sums.length - 2] * gradients.gradientStep;
  }

  /** Returns the sum of the hessians of all its rows. */
  public double hessian() {
    return sums[sums.length - 1] * gradients.hessianStep;
  }

  /**
   * Returns the sum of the gradients in a local bin, which may be {@link GHistIndexMatrix#MISSING}.
   */
  public double gradient(int feature, int bin) {
    return steps(feature, bin, 0) * gradients.gradientStep;
  }

  /**
   * Returns the sum of the hessians in a local bin, which may be {@link GHistIndexMatrix#MISSING}.
   */
  public double hessian(int feature, int bin) {
    return steps(feature, bin, 1) * gradients.hessianStep;
  }

  /**
   * Returns the histogram of those of its rows that are not in {@code part}, without a pass over
   * them.
   */
  public GradientHistogram minus(GradientHistogram part) {
    if (!part.gradients.equals(gradients) || !Arrays.equals(part.offsets, offsets)) {
      throw new IllegalArgumentException("both histograms must be of the same index and gradients");
    }
    GradientHistogram rest = new GradientHistogram(offsets, gradients, sums.clone());
    rest.subtract(part);
    return rest;
  }

  /** As {@link #minus}, for the one owner of this histogram. */
  void subtract(GradientHistogram part) {
    long[] other = part.sums;
    for (int i = 0; i < sums.length; i++) {
      sums[i] -= other[i];
    }
  }

  /**
   * Returns the steps of the gradient (0) or the hessian (1) of the rows in none of a feature's
   * bins.
   */
  long rest(int feature, int which) {
    long rest = sums[sums.length - 2 + which];
    for (int bin = offsets[feature]; bin < offsets[feature + 1]; bin++) {
      rest -= sums[2 * bin + which];
    }
    return rest;
  }

  private long steps(int feature, int bin, int which) {
    Objects.checkIndex(feature, offsets.length - 1);
    return bin == GHistIndexMatrix.MISSING
        ? rest(feature, which)
        : sums[
            2
                    * (offsets[feature]
                        + Objects.checkIndex(bin, offsets[feature + 1] - offsets[feature]))
                + which];
  }
}
