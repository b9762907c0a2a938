package io.ghist.boost;

import static java.util.Objects.requireNonNull;

import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * Trains gradient-boosted trees on an index that has a label. An instance is immutable, reusable
 * and thread-safe, and its models are the same at every number of threads.
 *
 * {@snippet :
 * try (GHistIndexMatrix train = GHist.builder().label("y").build().index(Path.of("train.csv"))) {
 *   BoostedModel model = Booster.builder().trees(200).build().train(train);
 * }
 * }
 *
 * <p>Bad labels throw {@link GHistException}, and an interrupt ends the training with {@link
 * CancellationException}.
 */
public final class Booster {
  /** Hears how the training advances. An exception thrown here ends it. */
  @FunctionalInterface
  public interface Listener {
    /**
     * Reports the end of a round, counting from 1.
     *
     * @param validationLoss the root mean squared error or the log loss, if there are validation
     *     rows
     */
    void round(int round, OptionalDouble validationLoss);
  }

  /** The most rounds unless the builder says otherwise. */
  public static final int DEFAULT_TREES = 100;

  private final Settings settings;

  private Booster(Settings settings) {
    this.settings = settings;
  }

  /** Returns a builder with the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns these settings with an objective, as {@link Builder#objective} sets it. */
  public Booster with(Objective objective) {
    return new Booster(settings.with(requireNonNull(objective)));
  }

  /** Trains on all rows of an index, with its weights if it has any. */
  public BoostedModel train(GHistIndexMatrix index) {
    return new Training(settings, index, null).run();
  }

  /**
   * Trains until the loss of other rows, binned with the same cuts, stops falling. The model ends
   * with the round that was best for them.
   */
  public BoostedModel train(GHistIndexMatrix index, GHistIndexMatrix validation) {
    return new Training(settings, index, requireNonNull(validation)).run();
  }

  /** Collects settings. A value out of range throws {@link IllegalArgumentException} at once. */
  public static final class Builder {
    private static final int MAX_DEPTH = 64;

    private @Nullable Objective objective;
    private int trees = DEFAULT_TREES;
    private int depth = 6;
    private double learningRate = 0.1;
    private double lambda = 1;
    private double minChildWeight = 1;
    private double rowSample = 1;
    private double featureSample = 1;
    private int patience = 20;
    private long seed;
    private int threads = Runtime.getRuntime().availableProcessors();
    private Listener listener = (_, _) -> {};

    private Builder() {}

    /**
     * Sets what to predict. Without this, a text or a two-valued label means classification, 3 to
     * 32 whole numbers are refused as ambiguous, and other numbers mean regression.
     */
    public Builder objective(Objective objective) {
      this.objective = requireNonNull(objective);
      return this;
    }

    /** Sets the rounds, 100 by default. With more than two classes each has a tree per class. */
    public Builder trees(int trees) {
      check(trees >= 1, "the number of trees must be at least 1", trees);
      this.trees = trees;
      return this;
    }

    /** Sets the most splits on the way to a leaf, 6 by default. */
    public Builder depth(int depth) {
      check(depth >= 1 && depth <= MAX_DEPTH, "the depth must be from 1 to " + MAX_DEPTH, depth);
      this.depth = depth;
      return this;
    }

    /** Sets the share of each tree's step that is taken, 0.1 by default. */
    public Builder learningRate(double rate) {
      learningRate = share("the learning rate", rate);
      return this;
    }

    /** Sets the L2 penalty on the values of leaves, 1 by default. */
    public Builder lambda(double lambda) {
      this.lambda = amount("lambda", lambda);
      return this;
    }

    /**
     * Sets the least sum of hessians in a leaf, 1 by default. In a regression that is its weight.
     */
    public Builder minChildWeight(double weight) {
      minChildWeight = amount("the least weight of a child", weight);
      return this;
    }

    /** Sets the share of the rows that each tree grows on, all by default. */
    public Builder rowSample(double share) {
      rowSample = share("the share of rows", share);
      return this;
    }

    /** Sets the share of the features that each tree may split on, all by default. */
    public Builder featureSample(double share) {
      featureSample = share("the share of features", share);
      return this;
    }

    /** Sets after how many rounds without a better validation loss to stop, 20 by default. */
    public Builder patience(int rounds) {
      check(rounds >= 1, "the patience must be at least 1 round", rounds);
      patience = rounds;
      return this;
    }

    /** Sets the seed of the samples, 0 by default. */
    public Builder seed(long seed) {
      this.seed = seed;
      return this;
    }

    /** Sets the most threads, the caller's included. The default is one per core. */
    public Builder threads(int threads) {
      this.threads = Job.checkThreads(threads);
      return this;
    }

    /** Sets who hears of each round. */
    public Builder listener(Listener listener) {
      this.listener = requireNonNull(listener);
      return this;
    }

    /** Returns a {@link Booster} with the settings so far. */
    public Booster build() {
      return new Booster(
          new Settings(
              objective,
              trees,
              depth,
              learningRate,
              lambda,
              minChildWeight,
              rowSample,
              featureSample,
              patience,
              seed,
              threads,
              listener));
    }

    private static double share(String what, double value) {
      check(value > 0 && value <= 1, what + " must be above 0 and at most 1", value);
      return value;
    }

    private static double amount(String what, double value) {
      check(value >= 0 && Double.isFinite(value), what + " must be finite and at least 0", value);
      return value;
    }

    private static void check(boolean holds, String rule, Number value) {
      if (!holds) {
        throw new IllegalArgumentException(rule + ", not " + value);
      }
    }
  }
}
