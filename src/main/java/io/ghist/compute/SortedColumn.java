package io.ghist.compute;

/**
 * All of one feature's keys that a {@link Query} would see, with their weights. One thread reuses
 * it for feature after feature, since a wide input has too many to allocate for each.
 */
public final class SortedColumn {
  /** Sees a column in ascending order. It may overwrite the column, and must not keep it. */
  public interface Reader {
    void read(int feature, SortedColumn column);
  }

  private final boolean weighted;
  private long[] keys = {};
  private long[] weights = {};
  private KeySort sorter = new KeySort(keys, weights);
  private int size;

  public SortedColumn(boolean weighted) {
    this.weighted = weighted;
  }

  /** Empties the column, and leaves both arrays longer than {@code entries}. */
  public void reset(int entries) {
    size = 0;
    if (keys.length <= entries) {
      keys = new long[entries + entries / 8 + 1];
      weights = new long[keys.length];
      sorter = new KeySort(keys, weighted ? weights : new long[0]);
    }
  }

  public long[] keys() {
    return keys;
  }

  /** Returns each key's weight, or for an input without weights, spare room. */
  public long[] weights() {
    return weights;
  }

  public int size() {
    return size;
  }

  /** Counts keys that the caller has written after the others. */
  public void grow(int count) {
    size += count;
  }

  public void sort() {
    sorter.sort(0, size);
  }
}
