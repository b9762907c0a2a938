package io.ghist.boost;

import java.util.List;
import java.util.Objects;

/** What a model predicts for some rows. Immutable. */
public final class Predictions {
  private final List<String> classes;

  /** By output, then by row. */
  private final double[][] values;

  Predictions(List<String> classes, double[][] values) {
    this.classes = classes;
    this.values = values;
  }

  /** Returns the number of rows. */
  public int rows() {
    return values[0].length;
  }

  /** Returns the number that a regression predicts. */
  public double value(int row) {
    if (!classes.isEmpty()) {
      throw new IllegalStateException(
          "a classification predicts classes and their probabilities, not values");
    }
    return values[0][row];
  }

  /** Returns the probability of the class at a position of {@link BoostedModel#classes}. */
  public double probability(int row, int position) {
    Objects.checkIndex(position, classCount());
    if (values.length > 1) {
      return values[position][row];
    }
    return position == 1 ? values[0][row] : 1 - values[0][row];
  }

  /** Returns the position of the likeliest class, the first of equal ones. */
  public int likeliest(int row) {
    int best = 0;
    for (int position = 1; position < classCount(); position++) {
      best = probability(row, position) > probability(row, best) ? position : best;
    }
    return best;
  }

  /** Returns the likeliest class. */
  public String label(int row) {
    return classes.get(likeliest(row));
  }

  private int classCount() {
    if (classes.isEmpty()) {
      throw new IllegalStateException("a regression predicts values, not classes");
    }
    return classes.size();
  }
}
