package io.ghist.bench;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Scores predictions, with the same code for ghist and its peer. */
enum QualityMetric {
  AUC("AUC", 0.003),
  ACCURACY("accuracy, %", 0.5),
  RMSE("RMSE", 0.01);

  final String title;

  /** How far behind the peer ghist may be: for RMSE as a share, else in the metric's own unit. */
  private final double tolerance;

  QualityMetric(String title, double tolerance) {
    this.title = title;
    this.tolerance = tolerance;
  }

  boolean keepsUp(double ours, double theirs) {
    return (this == RMSE ? ours / theirs - 1 : theirs - ours) <= tolerance;
  }

  /**
   * Scores some rows.
   *
   * @param labels each row's number, or the position of its class
   * @param predicted each row's number, or the probability of each class
   */
  double score(double[] labels, double[][] predicted) {
    IntStream rows = IntStream.range(0, labels.length);
    return switch (this) {
      case AUC -> auc(scoresOf(0, labels, predicted), scoresOf(1, labels, predicted));
      case ACCURACY ->
          100.0
              * rows.filter(row -> likeliest(predicted[row]) == labels[row]).count()
              / labels.length;
      case RMSE ->
          Math.sqrt(
              rows.mapToDouble(row -> Math.pow(predicted[row][0] - labels[row], 2)).sum()
                  / labels.length);
    };
  }

  private static double[] scoresOf(int label, double[] labels, double[][] predicted) {
    return IntStream.range(0, labels.length)
        .filter(row -> labels[row] == label)
        .mapToDouble(row -> predicted[row][1])
        .sorted()
        .toArray();
  }

  /** Returns the share of pairs that are in order, a tie counting half. */
  private static double auc(double[] negatives, double[] positives) {
    double pairs = 0;
    int below = 0;
    int atMost = 0;
    for (double score : positives) {
      while (below < negatives.length && negatives[below] < score) {
        below++;
      }
      while (atMost < negatives.length && negatives[atMost] <= score) {
        atMost++;
      }
      pairs += (below + atMost) / 2.0;
    }
    return pairs / negatives.length / positives.length;
  }

  private static int likeliest(double[] probabilities) {
    double best = Arrays.stream(probabilities).max().orElseThrow();
    return IntStream.range(0, probabilities.length)
        .filter(position -> probabilities[position] == best)
        .findFirst()
        .orElseThrow();
  }
}
