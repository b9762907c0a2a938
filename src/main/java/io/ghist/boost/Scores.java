package io.ghist.boost;

import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Job;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;

/** What the trees so far make of the rows of one index. */
final class Scores {
  private static final int TASK_ROWS = 1 << 13;

  /** By output, then by row. */
  final double[][] sums;

  private final double[][] predictions;
  private final GHistIndexMatrix index;
  private final Labels labels;
  private final Loss loss;
  private final Job job;

  Scores(GHistIndexMatrix index, Labels labels, double[] start, Job job) {
    this.index = index;
    this.labels = labels;
    this.job = job;
    loss = Loss.of(labels.classes().size());
    sums = new double[start.length][labels.values().length];
    predictions = new double[start.length][labels.values().length];
    for (int output = 0; output < start.length; output++) {
      Arrays.fill(sums[output], start[output]);
    }
  }

  /** Returns the scores that predict the labels' weighted mean. */
  static double[] start(Labels labels) {
    Loss loss = Loss.of(labels.classes().size());
    double[] scores = new double[loss == Loss.SOFTMAX ? labels.classes().size() : 1];
    for (int output = 0; output < scores.length; output++) {
      int each = output;
      scores[output] =
          loss.startScore(mean(labels, row -> loss.target(labels.values()[row], each)));
    }
    return scores;
  }

  /** Brings the predictions up to the sums. */
  void predict() {
    inTasks(
        new Range(0, labels.values().length),
        piece -> loss.link(sums, piece.from(), piece.to(), predictions));
  }

  /** Returns the weighted derivatives of the loss by one output, at the last predictions. */
  Gradients.Source gradients(int output) {
    double[] predicted = predictions[output];
    double[] values = labels.values();
    double[] weights = labels.weights();
    return (from, count, gradients, hessians) -> {
      for (int i = 0; i < count; i++) {
        gradients[i] = predicted[from + i] - loss.target(values[from + i], output);
        hessians[i] = loss.hessian(predicted[from + i]);
      }
      for (int i = 0; weights != null && i < count; i++) {
        gradients[i] *= weights[from + i];
        hessians[i] *= weights[from + i];
      }
    };
  }

  /** Adds a tree to one output of the rows that {@code rows} gives for some places. */
  void add(Tree tree, int output, IntUnaryOperator rows, Range places) {
    inTasks(
        places,
        piece -> {
          for (int i = piece.from(); i < piece.to(); i++) {
            int row = rows.applyAsInt(i);
            sums[output][row] += tree.value(feature -> index.bin(row, feature));
          }
        });
  }

  /** Returns the weighted mean of the log loss, or the root of that of the squared error. */
  double loss() {
    predict();
    double mean = mean(labels, row -> loss.of(predictions, row, labels.values()[row]));
    return loss == Loss.SQUARED ? Math.sqrt(mean) : mean;
  }

  private static double mean(Labels labels, IntToDoubleFunction value) {
    double sum = 0;
    double weight = 0;
    for (int row = 0; row < labels.values().length; row++) {
      sum += labels.weight(row) * value.applyAsDouble(row);
      weight += labels.weight(row);
    }
    return sum / weight;
  }

  private void inTasks(Range all, Consumer<Range> task) {
    Pieces.of(List.of(all), TASK_ROWS).forEach(job, (_, _, piece) -> task.accept(piece));
  }
}
