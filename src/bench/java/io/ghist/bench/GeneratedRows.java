package io.ghist.bench;

import io.ghist.data.Column;
import io.ghist.data.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Rows to train on: 28 normal features, and a noisy label of 0 or 1 that depends on 21 of them
 * through slopes, bends and products, so that trees keep finding splits at every depth.
 *
 * @param features one array per feature
 */
public record GeneratedRows(float[][] features, int[] labels) {
  /** The name of the label's column. */
  public static final String LABEL = "y";

  private static final int FEATURES = 28;

  /** Generates the same rows at every call. */
  public static GeneratedRows of(int rows) {
    float[][] x = new float[FEATURES][rows];
    IntStream.range(0, FEATURES)
        .parallel()
        .forEach(
            feature -> {
              SplittableRandom random = new SplittableRandom(feature);
              for (int row = 0; row < rows; row++) {
                x[feature][row] = (float) random.nextGaussian();
              }
            });
    SplittableRandom random = new SplittableRandom(FEATURES);
    int[] labels = new int[rows];
    for (int row = 0; row < rows; row++) {
      double logit = 0;
      for (int f = 0; f < 21; f += 3) {
        double term = x[f][row] * (1 + x[f + 1][row]) + Math.sin(2 * x[f + 2][row]);
        logit += term * 3 / (3 + f);
      }
      labels[row] = random.nextDouble() * (1 + Math.exp(-logit)) < 1 ? 1 : 0;
    }
    return new GeneratedRows(x, labels);
  }

  /** Returns the features and then the label, without a copy. */
  Table table() {
    List<Column> columns = new ArrayList<>();
    for (float[] feature : features) {
      columns.add(Column.of("x" + columns.size(), feature));
    }
    columns.add(Column.of(LABEL, labels));
    return Table.of(columns);
  }
}
