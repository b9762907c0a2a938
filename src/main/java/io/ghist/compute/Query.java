package io.ghist.compute;

import java.io.Serializable;

/**
 * A question about one feature's keys, as plain data. Missing entries and rows of weight zero take
 * no part in any answer. The answers for parts of the rows add up to the answer for all of them.
 */
public sealed interface Query extends Serializable {
  /** Returns the position of the feature in the input. */
  int feature();

  /** Returns the grid that leads from a key to its bucket or range. */
  default Grid grid() {
    return Grid.SINGLE;
  }

  /** Returns how many buckets the answer counts. */
  default int buckets() {
    return 0;
  }

  /** Returns whether the answer also says which bits the keys of each bucket have. */
  default boolean tracksBits() {
    return false;
  }

  /** Returns how many lists of keys the answer has. */
  default int lists() {
    return 0;
  }

  /** Returns the room for the keys of all lists together. */
  default int keyCapacity() {
    return 0;
  }

  /** Asks for one list with the keys of some rows from all over the input. Any rows will do. */
  record Sample(int feature, int keyCapacity) implements Query {
    @Override
    public int lists() {
      return 1;
    }
  }

  /** Asks for one bucket per slot of a grid. */
  record Survey(int feature, Grid grid, boolean tracksBits) implements Query {
    @Override
    public int buckets() {
      return grid.slots();
    }
  }

  /**
   * Asks about ascending, disjoint ranges of keys, each of which lies in one slot of the grid.
   * Range r runs from {@code low[r]} to {@code high[r]}. If {@code shift[r]} is {@link #GATHER},
   * its keys go to list r, which starts at {@code offset[r]}. Otherwise they are counted, each in
   * its {@link #bucket}.
   */
  record Probe(
      int feature,
      Grid grid,
      long[] low,
      long[] high,
      int[] shift,
      int[] offset,
      int buckets,
      int keyCapacity)
      implements Query {
    public static final int GATHER = -1;

    @Override
    public boolean tracksBits() {
      return true;
    }

    @Override
    public int lists() {
      return low.length;
    }

    /** Returns the bucket of a key of a counted range. */
    public int bucket(int range, long key) {
      return offset[range] + (int) ((key >> shift[range]) - (low[range] >> shift[range]));
    }
  }
}
