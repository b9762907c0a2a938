package io.ghist.quantile;

import io.ghist.compute.Counts;
import io.ghist.compute.Grid;
import io.ghist.compute.Selection;
import io.ghist.data.KeyRange;

/** What an answer says about the cells of a {@link Node}, apart from their weights. */
sealed interface Division {
  /** Returns bounds on the keys of a cell that is not empty, within those of its node. */
  KeyRange keys(int cell, KeyRange node);

  /** Returns the number of rows in a cell of the given weight. */
  long rows(int cell, long weight);

  /** One cell per distinct key. */
  record Values(long[] keys) implements Division {
    @Override
    public KeyRange keys(int cell, KeyRange node) {
      return new KeyRange(keys[cell], keys[cell]);
    }

    @Override
    public long rows(int cell, long weight) {
      throw new IllegalStateException("a single value is never divided");
    }
  }

  /** One cell per value that a back end selected, and per gap between those. */
  record Selected(Selection selection) implements Division {
    @Override
    public KeyRange keys(int cell, KeyRange node) {
      return selection.isKnown(cell)
          ? new KeyRange(selection.key(cell), selection.key(cell))
          : node;
    }

    @Override
    public long rows(int cell, long weight) {
      return weight;
    }
  }

  /** One cell per bucket. */
  sealed interface Counted extends Division {
    Counts counts();

    @Override
    default long rows(int cell, long weight) {
      return counts().weights().length > 0 ? counts().rows()[cell] : weight;
    }

    /** Narrows a bucket's bounds to its node's, and to the bits that all its keys share. */
    default KeyRange narrow(int cell, long low, long high, KeyRange node) {
      long least = Math.max(low, node.low());
      long greatest = Math.min(high, node.high());
      Counts counts = counts();
      if (counts.ones().length > 0) {
        long ones = counts.ones()[cell];
        long zeros = counts.zeros()[cell];
        boolean oneSign = (ones & zeros) >= 0;
        if (oneSign) {
          least = Math.max(least, ~zeros);
          greatest = Math.min(greatest, ones);
        }
      }
      return new KeyRange(least, greatest);
    }
  }

  /** One cell per slot of a grid. */
  record Slots(Counts counts, Grid grid) implements Counted {
    @Override
    public KeyRange keys(int cell, KeyRange node) {
      long[] ones = counts.ones();
      if (ones.length > 0 && ones[cell] == ~counts.zeros()[cell]) {
        return new KeyRange(ones[cell], ones[cell]);
      }
      return narrow(cell, grid.low(cell), grid.high(cell), node);
    }
  }

  /** One cell per 2^shift keys, the node's first being bucket {@code first}. */
  record Strides(Counts counts, int first, int shift) implements Counted {
    @Override
    public KeyRange keys(int cell, KeyRange node) {
      long low = ((node.low() >> shift) + (cell - first)) << shift;
      return narrow(cell, low, low + ((1L << shift) - 1), node);
    }
  }
}
