package io.ghist.boost;

import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.ValueBinner;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Boosted trees, with the cuts that turn raw values into their bins. Immutable and thread-safe. */
public final class BoostedModel {
  private static final int TASK_ROWS = 1 << 8;

  private final HistogramCuts cuts;
  private final ValueBinner binner;
  private final String label;
  private final List<String> classes;
  final double[] start;

  /** Round by round, a tree for each output. */
  final List<Tree> trees;

  BoostedModel(
      HistogramCuts cuts, String label, List<String> classes, double[] start, List<Tree> trees) {
    this.cuts = cuts;
    binner = new ValueBinner(cuts);
    this.label = label;
    this.classes = List.copyOf(classes);
    this.start = start;
    this.trees = List.copyOf(trees);
  }

  /** Returns the cuts, with which a table is binned for {@link #predict(GHistIndexMatrix)}. */
  public HistogramCuts cuts() {
    return cuts;
  }

  /** Returns the name of the column that it predicts. */
  public String label() {
    return label;
  }

  /** Returns what it predicts. */
  public Objective objective() {
    return classes.isEmpty() ? Objective.REGRESSION : Objective.CLASSIFICATION;
  }

  /** Returns the classes as texts, in the order of their labels; none for a regression. */
  public List<String> classes() {
    return classes;
  }

  /** Returns the number of rounds of boosting. */
  public int rounds() {
    return trees.size() / start.length;
  }

  /** Returns each feature's share of the gain of all splits. */
  public double[] importance() {
    double[] gains = new double[cuts.features().size()];
    trees.forEach(tree -> tree.forEachSplit(split -> gains[split.feature()] += split.gain()));
    double total = Arrays.stream(gains).sum();
    return Arrays.stream(gains).map(gain -> total > 0 ? gain / total : 0).toArray();
  }

  /**
   * Predicts one row of numbers, texts, booleans and nulls, in the order of the features. {@link
   * ValueBinner} says how they are binned.
   */
  public Predictions predict(@Nullable Object... values) {
    return predictBins(binner.bins(values));
  }

  /** Predicts one row of numbers, in the order of the features. NaN is missing. */
  public Predictions predict(double[] values) {
    return predictBins(binner.bins(values));
  }

  /** Predicts one row from the local bin of each feature, or {@link GHistIndexMatrix#MISSING}. */
  public Predictions predictBins(int[] bins) {
    if (bins.length != cuts.features().size()) {
      throw new GHistException(
          "a row needs a bin for each of the %d features, but has %d"
              .formatted(cuts.features().size(), bins.length));
    }
    for (int f = 0; f < bins.length; f++) {
      if (bins[f] < GHistIndexMatrix.MISSING || bins[f] >= cuts.feature(f).bins()) {
        throw new GHistException("feature " + cuts.feature(f) + " has no bin " + bins[f]);
      }
    }
    double[][] scores = new double[start.length][1];
    predict(feature -> bins[feature], scores, 0);
    return new Predictions(classes, scores);
  }

  /** Predicts every row of an index that has the model's cuts, on all cores. */
  public Predictions predict(GHistIndexMatrix index) {
    return predict(index, Runtime.getRuntime().availableProcessors());
  }

  /** As {@link #predict(GHistIndexMatrix)}, on at most so many threads. */
  public Predictions predict(GHistIndexMatrix index, int threads) {
    if (!index.cuts().equals(cuts)) {
      throw new GHistException(
          "the index has other cuts than the model; bin the rows with the model's");
    }
    int rows = IndexRows.count(index);
    double[][] scores = new double[start.length][rows];
    Job job = new Job(Job.checkThreads(threads), (_, _) -> {});
    if (!FlatForest.suits(trees, index)) {
      job.forEachInBatches(
          rows, TASK_ROWS, row -> predict(feature -> index.bin(row, feature), scores, row));
      return new Predictions(classes, scores);
    }
    FlatForest forest = new FlatForest(trees, cuts);
    job.forEachInBatches(
        Math.ceilDiv(rows, FlatForest.BLOCK),
        TASK_ROWS / FlatForest.BLOCK,
        block -> {
          int first = block * FlatForest.BLOCK;
          int end = first + Math.min(FlatForest.BLOCK, rows - first);
          for (int output = 0; output < start.length; output++) {
            Arrays.fill(scores[output], first, end, start[output]);
          }
          forest.add(index, first, end - first, scores);
          Loss.of(classes.size()).link(scores, first, end, scores);
        });
    return new Predictions(classes, scores);
  }

  private void predict(IntUnaryOperator bins, double[][] scores, int row) {
    for (int output = 0; output < start.length; output++) {
      double score = start[output];
      for (int tree = output; tree < trees.size(); tree += start.length) {
        score += trees.get(tree).value(bins);
      }
      scores[output][row] = score;
    }
    Loss.of(classes.size()).link(scores, row, row + 1, scores);
  }
}
