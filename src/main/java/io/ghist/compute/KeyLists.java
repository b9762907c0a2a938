package io.ghist.compute;

/**
 * Gathered keys, in no order within a list. A list that outgrows its room still counts its keys, so
 * that an input that changed between passes shows in {@code sizes}.
 *
 * @param starts where each list starts in {@code keys}
 * @param sizes the number of keys in each list
 * @param weights the weight of each key's row; empty for an input without weights
 */
public record KeyLists(int[] starts, int[] sizes, long[] keys, long[] weights) {
  /** Starts with empty lists. */
  public KeyLists(Query query, boolean weighted) {
    this(
        query instanceof Query.Probe probe ? probe.offset() : new int[query.lists()],
        new int[query.lists()],
        new long[query.keyCapacity()],
        new long[weighted ? query.keyCapacity() : 0]);
  }

  /** Appends a key to a list. */
  public void add(int list, long key, long weight) {
    put(claim(list), key, weight);
  }

  /** Lengthens a list by one, and returns the place for that key. */
  public int claim(int list) {
    return starts[list] + sizes[list]++;
  }

  /** Fills a place that has been claimed. */
  public void put(int at, long key, long weight) {
    if (at >= 0 && at < keys.length) {
      keys[at] = key;
      if (at < weights.length) {
        weights[at] = weight;
      }
    }
  }

  /** Appends the keys of other rows. */
  public void add(KeyLists other) {
    for (int list = 0; list < starts.length; list++) {
      long end = Math.min((long) starts[list] + other.sizes[list], keys.length);
      for (int at = starts[list]; at < end; at++) {
        add(list, other.keys[at], weights.length > 0 ? other.weights[at] : 1);
      }
    }
  }
}
