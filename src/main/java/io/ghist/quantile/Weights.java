package io.ghist.quantile;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.ghist.compute.SparseFeatures;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseEntries;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.io.Serializable;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Row weights, checked and turned into integers so that the order of addition cannot matter. */
public final class Weights {
  /** All weights together take this many bits, which leaves the cut rule room to multiply. */
  private static final int TOTAL_BITS = 60;

  private static final int BLOCK = 1 << 14;

  /**
   * What one pass finds, which is all that the scale depends on. The first bad row is {@link
   * Long#MAX_VALUE} if there is none.
   */
  public record Summary(double min, double max, long positive, long firstBad)
      implements Serializable {
    public static final Summary EMPTY = new Summary(Double.POSITIVE_INFINITY, 0, 0, Long.MAX_VALUE);

    /** Returns the summary of these rows and others. */
    public Summary plus(Summary other) {
      return new Summary(
          Math.min(min, other.min),
          Math.max(max, other.max),
          positive + other.positive,
          Math.min(firstBad, other.firstBad));
    }
  }

  private final HostColumn column;
  private final String where;
  private final Job job;
  private final Summary summary;

  /** Checks that every weight is finite and not negative. Messages name {@code source}. */
  public Weights(HostColumn column, String source, Job job) {
    this(column, source, 0, job);
  }

  /** The same for a column that starts at {@code firstRow} of its source. */
  public Weights(HostColumn column, String source, long firstRow, Job job) {
    this.column = column;
    this.job = job;
    where = where(column, source);
    Summary[] parts = new Summary[blocks()];
    job.forEach(parts.length, block -> parts[block] = summarize(block));
    summary = Arrays.stream(parts).reduce(Summary.EMPTY, Summary::plus);
    if (summary.firstBad != Long.MAX_VALUE) {
      double bad = column.getDouble(summary.firstBad);
      throw new GHistException(
          "%s is %s in row %d (counting from 0); a weight must be finite and at least 0"
              .formatted(
                  where, Double.isNaN(bad) ? "null or NaN" : bad, firstRow + summary.firstBad));
    }
  }

  /** Takes some rows of a table whose weights have been checked, to scale them as the whole. */
  public Weights(HostColumn column, String source, Summary whole, Job job) {
    this.column = column;
    this.job = job;
    where = where(column, source);
    summary = whole;
  }

  /** Returns for each column of weighted input the weight of the rows that have no entry there. */
  public static long[] ofAbsent(SparseFeatures input, Job job) {
    MemorySegment weights = requireNonNull(input.weights()).chunks().getFirst().values();
    long entries = input.entries();
    int parts = Math.clamp(entries / (1024L + input.width()), 1, job.threads());
    long[][] stored = new long[parts][input.width()];
    job.forEach(
        parts,
        part ->
            new SparseEntries(input.matrix())
                .forEach(
                    entries * part / parts,
                    entries * (part + 1) / parts,
                    (_, row, column) ->
                        stored[part][column] += weights.getAtIndex(JAVA_LONG, row)));
    long[] absent = new long[input.width()];
    Arrays.fill(
        absent,
        LongStream.range(0, input.rows()).map(row -> weights.getAtIndex(JAVA_LONG, row)).sum());
    for (long[] part : stored) {
      Arrays.setAll(absent, column -> absent[column] - part[column]);
    }
    return absent;
  }

  public Summary summary() {
    return summary;
  }

  /**
   * Returns the weights as int64 under one power-of-two scale, a positive weight being at least 1,
   * or null if they are all equal and so act as none.
   */
  public @Nullable HostColumn toFixedPoint(Arena arena) {
    if (summary.positive == 0) {
      throw new GHistException(
          where + " is 0 in every row, which leaves nothing to take cuts from");
    }
    if (summary.min == summary.max) {
      return null;
    }
    int rowBits = 64 - Long.numberOfLeadingZeros(summary.positive);
    // Scaling up first gives a denormal its true exponent.
    int exponent =
        summary.max < 1
            ? Math.getExponent(summary.max * 0x1p64) - 64
            : Math.getExponent(summary.max);
    int scale = TOTAL_BITS - rowBits - (exponent + 1);
    MemorySegment units = NativeMemory.allocate(arena, column.rows() * Long.BYTES);
    job.forEach(
        blocks(),
        block -> {
          double[] weights = read(block);
          for (int i = 0; i < weights.length; i++) {
            long rounded = (long) Math.rint(Math.scalb(weights[i], scale));
            long unit = weights[i] > 0 ? Math.max(1, rounded) : 0;
            units.setAtIndex(JAVA_LONG, (long) block * BLOCK + i, unit);
          }
        });
    return HostColumn.wrap(column.name(), ColumnType.INT64, units);
  }

  private static String where(HostColumn column, String source) {
    return source + ": weight column '" + column.name() + "'";
  }

  private Summary summarize(int block) {
    double[] weights = read(block);
    double min = Double.POSITIVE_INFINITY;
    double max = 0;
    long positive = 0;
    for (int i = 0; i < weights.length; i++) {
      double weight = weights[i];
      if (weight < 0 || !Double.isFinite(weight)) {
        return new Summary(min, max, positive, (long) block * BLOCK + i);
      }
      min = Math.min(min, weight);
      max = Math.max(max, weight);
      positive += weight > 0 ? 1 : 0;
    }
    return new Summary(min, max, positive, Long.MAX_VALUE);
  }

  private int blocks() {
    return Math.toIntExact(Math.ceilDiv(column.rows(), BLOCK));
  }

  private double[] read(int block) {
    long first = (long) block * BLOCK;
    double[] weights = new double[(int) Math.min(BLOCK, column.rows() - first)];
    column.readDoubles(first, weights.length, weights);
    return weights;
  }
}
