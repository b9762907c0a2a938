package io.ghist.compute;

/**
 * Totals per bucket. An array that the query or the input does not call for is empty.
 *
 * <p>The two bit masks tell whether a bucket holds one key, and bound its keys if not. They serve
 * where a minimum and a maximum would, but start from zero and combine by 32-bit atomics.
 *
 * @param rows the number of keys
 * @param weights the sum of their rows' weights
 * @param ones the bits that are set in some key
 * @param zeros the bits that are clear in some key
 */
public record Counts(long[] rows, long[] weights, long[] ones, long[] zeros) {
  /** Buckets after the query's, where a back end may count what it wants to discard. */
  public static final int SPARE = 8;

  private static final long[] NONE = {};

  /** Starts at zero. */
  public Counts(Query query, boolean weighted) {
    this(
        zeroed(query, true),
        zeroed(query, weighted),
        zeroed(query, query.tracksBits()),
        zeroed(query, query.tracksBits()));
  }

  private static long[] zeroed(Query query, boolean needed) {
    return needed && query.buckets() > 0 ? new long[query.buckets() + SPARE] : NONE;
  }

  /** Returns each bucket's weight, which is its number of rows for an input without weights. */
  public long[] masses() {
    return weights.length > 0 ? weights : rows;
  }

  /** Counts one key, in counts that track bits. */
  public void add(int bucket, long key, long weight) {
    rows[bucket]++;
    ones[bucket] |= key;
    zeros[bucket] |= ~key;
    if (weights.length > 0) {
      weights[bucket] += weight;
    }
  }

  /** Adds the totals of other rows. */
  public void add(Counts other) {
    for (int i = 0; i < rows.length; i++) {
      rows[i] += other.rows[i];
    }
    for (int i = 0; i < weights.length; i++) {
      weights[i] += other.weights[i];
    }
    for (int i = 0; i < ones.length; i++) {
      ones[i] |= other.ones[i];
      zeros[i] |= other.zeros[i];
    }
  }
}
