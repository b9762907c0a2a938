package io.ghist.testing;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.NavigableSet;
import java.util.stream.IntStream;

/**
 * One column's cuts by sorting it and its bins by binary search: what every back end must equal.
 */
public final class Reference {
  /** Each row's value as a number that orders as it does. */
  private final long[] order;

  private final BitSet missing = new BitSet();
  private final long[] distinct;
  private final ReferenceRule rule;
  private final NavigableSet<Integer> bins;
  private final long[] cuts;

  /** Takes whole weights, or null for none, and one more missing value, or NaN for none. */
  public Reference(HostColumn column, long[] weights, double missingValue, int maxBins) {
    order = new long[Math.toIntExact(column.rows())];
    read(column, missingValue);
    long[] sorted =
        IntStream.range(0, order.length)
            .filter(row -> !missing.get(row) && (weights == null || weights[row] > 0))
            .mapToLong(row -> order[row])
            .toArray();
    Arrays.sort(sorted);
    long[] sums = new long[sorted.length];
    int count = 0;
    for (long value : sorted) {
      if (count == 0 || value != sorted[count - 1]) {
        sorted[count++] = value;
      }
      sums[count - 1] += weights == null ? 1 : 0;
    }
    distinct = Arrays.copyOf(sorted, count);
    for (int row = 0; weights != null && row < order.length; row++) {
      if (!missing.get(row) && weights[row] > 0) {
        sums[Arrays.binarySearch(distinct, order[row])] += weights[row];
      }
    }
    rule = new ReferenceRule(Arrays.copyOf(sums, count), maxBins);
    bins = rule.bins();
    cuts = bins.stream().skip(1).mapToLong(value -> distinct[value]).toArray();
  }

  /** Throws unless the index has the reference's cuts, bins and hit counts for every feature. */
  public static void check(
      GHistIndexMatrix index, Table table, long[] weights, double missingValue, int maxBins) {
    table.columns().parallelStream()
        .filter(column -> index.cuts().indexOf(column.name()) >= 0)
        .forEach(
            column ->
                new Reference((HostColumn) column, weights, missingValue, maxBins)
                    .check(index, index.cuts().indexOf(column.name())));
  }

  /** Throws unless a feature of the index has this column's cuts, bins and hit counts. */
  public void check(GHistIndexMatrix index, int feature) {
    check(index, feature, index.column(feature), null);
  }

  /**
   * Takes the bins that the index has for this column's rows, and how many rows each stands for.
   */
  void check(GHistIndexMatrix index, int feature, int[] foundBins, long[] repeats) {
    String name = index.cuts().feature(feature).name();
    long[] found =
        index.cuts().feature(feature).values().stream().mapToLong(Reference::order).toArray();
    agree(name + ": cut ", Arrays.mismatch(cuts, found));
    int[] expected = new int[order.length];
    long[] hits = new long[cuts.length + 1];
    for (int row = 0; row < order.length; row++) {
      expected[row] = GHistIndexMatrix.MISSING;
      if (!missing.get(row)) {
        int at = Arrays.binarySearch(cuts, order[row]);
        expected[row] = at >= 0 ? at + 1 : -at - 1;
        hits[expected[row]] += repeats == null ? 1 : repeats[row];
      }
    }
    agree(name + ": row ", Arrays.mismatch(expected, foundBins));
    agree(name + ": hit count ", Arrays.mismatch(hits, index.hitCounts(feature)));
  }

  public int distinctValues() {
    return distinct.length;
  }

  /** Returns the largest mixed bin over the least that it could be. */
  public double excess() {
    long largest = rule.largestMixed(bins);
    return largest == 0 ? 1 : (double) largest / rule.optimum();
  }

  private static void agree(String what, int mismatch) {
    if (mismatch >= 0) {
      throw new AssertionError(what + mismatch + " differs from the reference");
    }
  }

  private void read(HostColumn column, double missingValue) {
    ColumnType type = column.type();
    int row = 0;
    for (HostColumn.Chunk chunk : column.chunks()) {
      for (long i = 0; i < chunk.rows(); i++, row++) {
        double value = column.getDouble(row);
        boolean isNull =
            chunk.validity() != null
                && (chunk.validity().get(JAVA_BYTE, i / 8) >> (i % 8) & 1) == 0;
        missing.set(row, isNull || Double.isNaN(value) || value == missingValue);
        if (type == ColumnType.INT64 || type == ColumnType.UINT64) {
          long bits = chunk.values().getAtIndex(JAVA_LONG_UNALIGNED, i);
          order[row] = type == ColumnType.INT64 ? bits : bits + Long.MIN_VALUE;
        } else {
          order[row] = type.valueType().isFloat() ? order(value) : (long) value;
        }
      }
    }
  }

  private static long order(Number cut) {
    return switch (cut) {
      case Long signed -> signed;
      case BigInteger unsigned -> unsigned.longValue() + Long.MIN_VALUE;
      default -> order(cut.doubleValue());
    };
  }

  private static long order(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }
}
