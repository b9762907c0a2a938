package io.ghist.boost;

import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.util.Arrays;

/**
 * Each row's gradient and hessian, rounded to integers so that the order of addition cannot matter.
 * Each of the two has one step for all rows: a power of two of at most 2^-15 of its mean magnitude,
 * or 2^-28 of its largest if that is more or if the hessians are very uneven. A positive hessian is
 * at least one step. Immutable.
 */
public final class Gradients {
  /** Writes the gradients and hessians of some rows to the start of two arrays. */
  interface Source {
    void read(int from, int count, double[] gradients, double[] hessians);
  }

  private static final int MEAN_BITS = 15;
  private static final int MAX_BITS = 28;

  /** Weights are uneven if one in so many is lighter than one such part of the mean. */
  private static final int UNEVEN = 256;

  /** The squares of sums must stay finite. */
  private static final double MAX_SUM = 1e150;

  /** Adding this leaves a small number's nearest integer in the low bits. */
  private static final double ROUNDER = 0x1.8p52;

  private static final int BLOCK = 1 << 10;
  private static final int TASK_ROWS = 1 << 15;

  /**
   * The gradient in the high half and the hessian in the low one, so that one addition adds both.
   */
  final long[] packed;

  final double gradientStep;
  final double hessianStep;

  /** Whether the steps are as small as a row allows, so that few rows fit one shared counter. */
  final boolean fine;

  /** Reads the source twice, and overwrites {@code packed}, which has a place for each row. */
  Gradients(Source source, long[] packed, boolean fine, Job job) {
    this.packed = packed;
    this.fine = fine;
    int tasks = Math.ceilDiv(packed.length, TASK_ROWS);
    Extent[] gradients = new Extent[tasks];
    Extent[] hessians = new Extent[tasks];
    Arrays.setAll(gradients, _ -> new Extent());
    Arrays.setAll(hessians, _ -> new Extent());
    inBlocks(
        source,
        job,
        (from, count, g, h) -> {
          gradients[from / TASK_ROWS].add(g, count);
          hessians[from / TASK_ROWS].add(h, count);
        });
    gradientStep = step(gradients);
    hessianStep = step(hessians);
    inBlocks(source, job, this::pack);
  }

  /**
   * Rounds one gradient and one hessian for each row of an index.
   *
   * @throws IllegalArgumentException unless all are finite, and no hessian is negative
   */
  public static Gradients of(double[] gradients, double[] hessians) {
    if (gradients.length != hessians.length) {
      throw new IllegalArgumentException(
          "there are " + gradients.length + " gradients but " + hessians.length + " hessians");
    }
    for (int row = 0; row < gradients.length; row++) {
      if (!Double.isFinite(gradients[row])
          || !Double.isFinite(hessians[row])
          || hessians[row] < 0) {
        throw new IllegalArgumentException(
            "row %d has the gradient %s and the hessian %s; both must be finite, and the hessian at least 0"
                .formatted(row, gradients[row], hessians[row]));
      }
    }
    return new Gradients(
        (from, count, g, h) -> {
          System.arraycopy(gradients, from, g, 0, count);
          System.arraycopy(hessians, from, h, 0, count);
        },
        new long[gradients.length],
        areUneven(hessians),
        Job.quiet());
  }

  /** Returns the number of rows. */
  public int rows() {
    return packed.length;
  }

  /** Returns a row's gradient as it was rounded. */
  public double gradient(int row) {
    return gradientOf(packed[row]) * gradientStep;
  }

  /** Returns a row's hessian as it was rounded. */
  public double hessian(int row) {
    return hessianOf(packed[row]) * hessianStep;
  }

  /** Returns whether steps that suit the mean would be too coarse for many of the rows. */
  static boolean areUneven(double[] weights) {
    double light = Arrays.stream(weights).average().orElse(0) / UNEVEN;
    return Arrays.stream(weights).filter(weight -> weight > 0 && weight < light).count()
        > weights.length / UNEVEN;
  }

  static long gradientOf(long packed) {
    return packed >> Integer.SIZE;
  }

  static long hessianOf(long packed) {
    return packed & 0xFFFF_FFFFL;
  }

  private void pack(int from, int count, double[] g, double[] h) {
    double perGradient = 1 / gradientStep;
    double perHessian = 1 / hessianStep;
    for (int i = 0; i < count; i++) {
      long gradient = Double.doubleToRawLongBits(g[i] * perGradient + ROUNDER);
      long hessian = hessianOf(Double.doubleToRawLongBits(h[i] * perHessian + ROUNDER));
      long positive = -Double.doubleToRawLongBits(h[i] + 0.0) >>> 63;
      packed[from + i] = gradient << Integer.SIZE | hessian | (positive & ((hessian - 1) >>> 63));
    }
  }

  private void inBlocks(Source source, Job job, Source taker) {
    job.forEach(
        Math.ceilDiv(packed.length, TASK_ROWS),
        task -> {
          double[] g = new double[BLOCK];
          double[] h = new double[BLOCK];
          int rows = Math.min(TASK_ROWS, packed.length - task * TASK_ROWS);
          for (int done = 0; done < rows; done += BLOCK) {
            int count = Math.min(BLOCK, rows - done);
            source.read(task * TASK_ROWS + done, count, g, h);
            taker.read(task * TASK_ROWS + done, count, g, h);
          }
        });
  }

  /** The tasks are the same, and are added in the same order, whatever the number of threads. */
  private double step(Extent[] tasks) {
    double sum = 0;
    double max = 0;
    for (Extent task : tasks) {
      sum += task.sum;
      max = Math.max(max, task.max);
    }
    if (!(sum <= MAX_SUM)) {
      throw new GHistException(
          "the gradients or hessians add up to more than 1e150; scale the labels or the weights down");
    }
    int finest = Math.getExponent(max) - MAX_BITS;
    int exponent =
        fine
            ? finest
            : Math.max(finest, Math.getExponent(sum / Math.max(1, packed.length)) - MEAN_BITS);
    return Math.scalb(1.0, Math.max(exponent, Double.MIN_EXPONENT));
  }

  /** The sum and the greatest of some magnitudes. */
  private static final class Extent {
    double sum;
    double max;

    void add(double[] values, int count) {
      double total = 0;
      long greatest = 0;
      for (int i = 0; i < count; i++) {
        double magnitude = Math.abs(values[i]);
        total += magnitude;
        greatest = Math.max(greatest, Double.doubleToRawLongBits(magnitude));
      }
      sum += total;
      max = Math.max(max, Double.longBitsToDouble(greatest));
    }
  }
}
