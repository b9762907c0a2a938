package io.ghist.bench;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.boost.Booster;
import java.util.Arrays;

/** The settings that ghist and its peers train with, and how such training is timed. */
public final class TrainingRuns {
  public static final int DEPTH = 6;
  public static final double LEARNING_RATE = 0.1;
  private static final double LAMBDA = 1;
  private static final double MIN_CHILD_WEIGHT = 1;

  private TrainingRuns() {}

  /** Returns the settings of binning. The peers train on the CPU, so ghist bins there. */
  public static GHist.Builder ghist() {
    return GHist.builder().device(Device.CPU);
  }

  /** Returns the settings of boosting. */
  public static Booster.Builder booster(int trees) {
    return Booster.builder()
        .trees(trees)
        .depth(DEPTH)
        .learningRate(LEARNING_RATE)
        .lambda(LAMBDA)
        .minChildWeight(MIN_CHILD_WEIGHT);
  }

  /** Returns the same settings under XGBoost's names. */
  static String forXgboost() {
    return "max_bin=%d,max_depth=%d,eta=%s,lambda=%s,min_child_weight=%s"
        .formatted(GHist.DEFAULT_MAX_BINS, DEPTH, LEARNING_RATE, LAMBDA, MIN_CHILD_WEIGHT);
  }

  /** Returns the seconds of each run. */
  public static double[] time(int runs, Runnable work) {
    double[] seconds = new double[runs];
    for (int run = 0; run < runs; run++) {
      long start = System.nanoTime();
      work.run();
      seconds[run] = (System.nanoTime() - start) / 1e9;
    }
    return seconds;
  }

  /** Prints the first run of ghist and of a peer, the median of any others, and their ratios. */
  public static void print(int rows, int trees, double[] ours, String peer, double[] theirs) {
    System.out.printf(
        "%,d x 28, binning and %d trees of depth %d, %d cores%n",
        rows, trees, DEPTH, Runtime.getRuntime().availableProcessors());
    String line = "  %-8s first %8.2f s, median of %d %8.2f s%n";
    System.out.printf(line, "ghist", ours[0], Math.max(1, ours.length - 1), median(ours));
    System.out.printf(line, peer, theirs[0], Math.max(1, theirs.length - 1), median(theirs));
    System.out.printf(
        "  ratio    first %8.2fx,  medians     %8.2fx%n",
        theirs[0] / ours[0], median(theirs) / median(ours));
  }

  private static double median(double[] seconds) {
    double[] sorted = Arrays.stream(seconds).skip(seconds.length > 1 ? 1 : 0).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
