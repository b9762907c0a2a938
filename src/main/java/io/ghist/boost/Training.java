package io.ghist.boost;

import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One run of boosting: each round takes the gradients of the loss, and fits a tree to each output.
 */
final class Training {
  private static final int FILLED_PER_TASK = 1 << 16;

  private final Settings settings;
  private final IndexRows index;
  private final Labels labels;
  private final Job job;
  private final double[] start;
  private final Scores scores;
  private final @Nullable Scores validation;
  private final TreeGrower grower;
  private final SplittableRandom random;
  private final int[] rows;
  private final long[] packed;
  private final boolean fine;

  Training(Settings settings, GHistIndexMatrix train, @Nullable GHistIndexMatrix heldOut) {
    if (heldOut != null && !heldOut.cuts().equals(train.cuts())) {
      throw new GHistException(
          "the validation data has other cuts than the training data; bin it with those");
    }
    this.settings = settings;
    job = new Job(settings.threads(), (_, _) -> {});
    index = new IndexRows(train);
    labels = Labels.of(train, settings.objective());
    start = Scores.start(labels);
    scores = new Scores(train, labels, start, job);
    validation =
        heldOut == null ? null : new Scores(heldOut, labels.ofValidation(heldOut), start, job);
    grower = new TreeGrower(index, settings, job);
    random = new SplittableRandom(settings.seed());
    rows = new int[labels.values().length];
    packed = new long[rows.length];
    fine = labels.weights() != null && Gradients.areUneven(labels.weights());
  }

  BoostedModel run() {
    List<Tree> trees = new ArrayList<>();
    double bestLoss = Double.POSITIVE_INFINITY;
    int bestRound = 0;
    for (int round = 1;
        round <= settings.trees() && round - bestRound <= settings.patience();
        round++) {
      scores.predict();
      for (int output = 0; output < start.length; output++) {
        trees.add(grow(output));
      }
      OptionalDouble loss =
          validation == null ? OptionalDouble.empty() : OptionalDouble.of(validation.loss());
      if (round == 1 || loss.isEmpty() || loss.getAsDouble() < bestLoss) {
        bestLoss = loss.orElse(bestLoss);
        bestRound = round;
      }
      settings.listener().round(round, loss);
    }
    return new BoostedModel(
        index.index.cuts(),
        labels.name(),
        labels.classes(),
        start,
        trees.subList(0, bestRound * start.length));
  }

  private Tree grow(int output) {
    int sampled = sample(rows, settings.rowSample());
    int[] features = new int[index.features()];
    features = Arrays.copyOf(features, sample(features, settings.featureSample()));
    Gradients gradients = new Gradients(scores.gradients(output), packed, fine, job);
    Tree tree = grower.grow(gradients, rows, sampled, features, scores.sums[output]);
    scores.add(tree, output, i -> rows[i], new Range(sampled, rows.length));
    if (validation != null) {
      validation.add(tree, output, row -> row, new Range(0, validation.sums[output].length));
    }
    return tree;
  }

  /**
   * Fills an array with its own positions: first a random share of them, ascending and at least
   * one, then the others. Returns the size of the share.
   */
  private int sample(int[] positions, double share) {
    int wanted = Math.clamp(Math.round(share * positions.length), 1, positions.length);
    if (wanted == positions.length) {
      Pieces.of(List.of(new Range(0, wanted)), FILLED_PER_TASK)
          .forEach(
              job,
              (_, _, piece) -> {
                for (int i = piece.from(), to = piece.to(); i < to; i++) {
                  positions[i] = i;
                }
              });
      return wanted;
    }
    for (int i = 0, taken = 0; i < positions.length; i++) {
      int take = random.nextInt(positions.length - i) < wanted - taken ? 1 : 0;
      positions[take == 1 ? taken : wanted + i - taken] = i;
      taken += take;
    }
    return wanted;
  }
}
