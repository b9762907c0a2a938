package io.ghist.boost;

import io.ghist.index.HistogramCuts;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Finds the best split of one node among some features. All sums are in the gradients' steps. */
final class SplitFinder {
  /** A gain below this share of the node's score is an error of rounding. */
  private static final double LEAST_GAIN = 1e-12;

  /** A split, with the sums of the rows that go left. */
  record Found(Split split, long leftGradient, long leftHessian) {}

  private final GradientHistogram histogram;
  private final HistogramCuts cuts;
  private final long[] sums;
  private final long gradient;
  private final long hessian;
  private final double lambda;
  private final long leastHessian;
  private final double ownScore;
  private double bestScore;

  /**
   * The bins of the feature in hand that hold rows, in the order in which they move to the left.
   */
  private int[] order = {};

  private @Nullable Found best;

  SplitFinder(GradientHistogram histogram, HistogramCuts cuts, Settings settings) {
    this.histogram = histogram;
    this.cuts = cuts;
    sums = histogram.sums;
    gradient = sums[sums.length - 2];
    hessian = sums[sums.length - 1];
    lambda = settings.lambda() / histogram.gradients.hessianStep;
    leastHessian =
        Math.max(1, (long) Math.ceil(settings.minChildWeight() / histogram.gradients.hessianStep));
    ownScore = score(gradient, hessian);
    bestScore = ownScore * (1 + LEAST_GAIN);
  }

  /** Returns the finder with the better split, or this one of two equal. */
  SplitFinder better(SplitFinder other) {
    return other.bestScore > bestScore ? other : this;
  }

  /** Returns the best split so far, the first of equal ones, if any gains. */
  @Nullable Found best() {
    return best;
  }

  void consider(int feature) {
    int first = histogram.offsets[feature];
    int bins = histogram.offsets[feature + 1] - first;
    order = order.length < bins ? new int[bins] : order;
    int count = 0;
    long missingGradient = gradient;
    long missingHessian = hessian;
    for (int bin = first; bin < first + bins; bin++) {
      order[count] = bin;
      count += (sums[2 * bin] | sums[2 * bin + 1]) != 0 ? 1 : 0;
      missingGradient -= sums[2 * bin];
      missingHessian -= sums[2 * bin + 1];
    }
    boolean anyMissing = (missingGradient | missingHessian) != 0;
    if (count < (anyMissing ? 1 : 2)) {
      // So it is with most features of sparse rows.
      return;
    }
    if (cuts.feature(feature).isCategorical()) {
      sortByLeafValue(count);
    }
    // With every bin on the left, this is the split of the present against the missing.
    scan(feature, count, 0, 0, anyMissing);
    if (anyMissing) {
      scan(feature, count, missingGradient, missingHessian, true);
    }
  }

  /** Among categories in this order, some best split has the first few on one side. */
  private void sortByLeafValue(int count) {
    int[] sorted =
        Arrays.stream(order, 0, count)
            .boxed()
            .sorted(Comparator.comparingDouble(bin -> sums[2 * bin] / (sums[2 * bin + 1] + lambda)))
            .mapToInt(Integer::intValue)
            .toArray();
    System.arraycopy(sorted, 0, order, 0, count);
  }

  /** Moves bin after bin to the left, where the given sums of missing rows already are. */
  private void scan(
      int feature, int count, long startGradient, long startHessian, boolean anyMissing) {
    long leftGradient = startGradient;
    long leftHessian = startHessian;
    double top = bestScore;
    int moved = 0;
    for (int i = 0; i < count; i++) {
      leftGradient += sums[2 * order[i]];
      leftHessian += sums[2 * order[i] + 1];
      double score =
          score(leftGradient, leftHessian) + score(gradient - leftGradient, hessian - leftHessian);
      if (score > top && leftHessian >= leastHessian && hessian - leftHessian >= leastHessian) {
        top = score;
        moved = i + 1;
      }
    }
    if (moved > 0) {
      bestScore = top;
      keep(feature, moved, count, startGradient, startHessian, anyMissing);
    }
  }

  private void keep(
      int feature,
      int moved,
      int count,
      long startGradient,
      long startHessian,
      boolean anyMissing) {
    long leftGradient = startGradient;
    long leftHessian = startHessian;
    for (int i = 0; i < moved; i++) {
      leftGradient += sums[2 * order[i]];
      leftHessian += sums[2 * order[i] + 1];
    }
    // What the node has not seen goes where most of its rows do, or with its missing ones.
    boolean missingLeft =
        anyMissing ? (startGradient | startHessian) != 0 : 2 * leftHessian > hessian;
    int first = histogram.offsets[feature];
    int bins = cuts.feature(feature).bins();
    BitSet leftBins = null;
    if (cuts.feature(feature).isCategorical()) {
      leftBins = new BitSet();
      leftBins.set(0, bins, missingLeft || moved == count);
      for (int i = 0; i < count; i++) {
        leftBins.set(order[i] - first, i < moved);
      }
    }
    int lastLeftBin = leftBins != null ? 0 : moved == count ? bins - 1 : order[moved - 1] - first;
    Gradients steps = histogram.gradients;
    double gain =
        (bestScore - ownScore) * steps.gradientStep / steps.hessianStep * steps.gradientStep;
    best =
        new Found(
            new Split(feature, lastLeftBin, leftBins, missingLeft, gain),
            leftGradient,
            leftHessian);
  }

  private double score(long gradient, long hessian) {
    return (double) gradient * gradient / (hessian + lambda);
  }
}
