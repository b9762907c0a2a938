package io.ghist.boost;

import java.util.Locale;

/**
 * What boosting lowers. A row has one or more scores, each a sum of leaves, which a link turns into
 * as many predictions. Every gradient is then a prediction less its target.
 */
enum Loss {
  SQUARED,
  /** The one score is the log-odds of the second class. */
  LOGISTIC,
  SOFTMAX;

  /** Keeps the start of a class without weight, and the loss of a hopeless row, finite. */
  private static final double LEAST_PROBABILITY = 1e-15;

  /** Returns the loss for so many classes, of which a regression has none. */
  static Loss of(int classes) {
    return classes == 0 ? SQUARED : classes == 2 ? LOGISTIC : SOFTMAX;
  }

  /** Returns what one of the predictions should be for a label: a number, or that of a class. */
  double target(double label, int output) {
    return this == SOFTMAX ? (label == output ? 1 : 0) : label;
  }

  /** Returns the score that predicts a target's mean. */
  double startScore(double mean) {
    return switch (this) {
      case SQUARED -> mean;
      case LOGISTIC -> log(mean) - log(1 - mean);
      case SOFTMAX -> log(mean);
    };
  }

  double hessian(double prediction) {
    return switch (this) {
      case SQUARED -> 1;
      case LOGISTIC -> prediction * (1 - prediction);
      // All classes step at once, each as if it were alone, so each goes half as far.
      case SOFTMAX -> 2 * prediction * (1 - prediction);
    };
  }

  /** Turns the scores of some rows into their predictions. Both are by output, then by row. */
  void link(double[][] scores, int from, int to, double[][] predictions) {
    switch (this) {
      case SQUARED -> System.arraycopy(scores[0], from, predictions[0], from, to - from);
      case LOGISTIC -> {
        for (int row = from; row < to; row++) {
          predictions[0][row] = 1 / (1 + Math.exp(-scores[0][row]));
        }
      }
      case SOFTMAX -> {
        for (int row = from; row < to; row++) {
          softmax(scores, row, predictions);
        }
      }
    }
  }

  /** Returns a row's squared error, or the negative logarithm of its class's probability. */
  double of(double[][] predictions, int row, double label) {
    double first = predictions[0][row];
    return switch (this) {
      case SQUARED -> (first - label) * (first - label);
      case LOGISTIC -> -log(label == 1 ? first : 1 - first);
      case SOFTMAX -> -log(predictions[(int) label][row]);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static void softmax(double[][] scores, int row, double[][] predictions) {
    double max = Double.NEGATIVE_INFINITY;
    for (double[] output : scores) {
      max = Math.max(max, output[row]);
    }
    double sum = 0;
    for (int output = 0; output < scores.length; output++) {
      predictions[output][row] = Math.exp(scores[output][row] - max);
      sum += predictions[output][row];
    }
    for (double[] output : predictions) {
      output[row] /= sum;
    }
  }

  private static double log(double probability) {
    return Math.log(Math.max(probability, LEAST_PROBABILITY));
  }
}
