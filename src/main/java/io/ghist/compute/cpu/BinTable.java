package io.ghist.compute.cpu;

import io.ghist.compute.Counts;
import io.ghist.compute.Grid;
import io.ghist.data.KeyRange;
import java.util.Arrays;

/**
 * Finds one feature's bins by a table over a grid that is fitted to its cuts. Most slots lie within
 * one bin; only the keys of a slot that a cut divides are compared.
 */
final class BinTable {
  private static final int SLOTS_PER_CUT = Integer.getInteger("t.spc", 64);
  private static final int MAX_SLOTS = 1 << 20;

  private final long[] cuts;
  private final Grid grid;

  /** Each slot's bin, or the complement of its first bin if it has several. */
  private final int[] table;

  /** Sizes the table so that filling it takes less time than binning {@code rows} rows. */
  BinTable(long[] cuts, KeyRange domain, long rows) {
    this.cuts = cuts;
    long slots =
        Math.min(Math.min(rows / 4, MAX_SLOTS), (long) SLOTS_PER_CUT * Math.max(32, cuts.length));
    grid = slots < 16 ? Grid.SINGLE : Grid.fit(cuts, cuts.length, domain, (int) slots);
    table = new int[grid.slots() + Counts.SPARE];
    int filled = 0;
    for (int bin = 0; bin < cuts.length; bin++) {
      int slot = grid.slotOf(cuts[bin]);
      if (slot >= filled) {
        Arrays.fill(table, filled, slot, bin);
        filled = slot;
        if (cuts[bin] > grid.low(slot)) {
          table[filled++] = ~bin;
        }
      }
    }
    Arrays.fill(table, filled, grid.slots(), cuts.length);
    for (int spare = 0; spare < Counts.SPARE; spare++) {
      table[grid.slots() + spare] = bins() + spare;
    }
  }

  int bins() {
    return cuts.length + 1;
  }

  /** Writes each row's bin to the block's slots. An absent entry gets a number past the last. */
  void bin(KeyBlock block) {
    block.locate(grid);
    int[] bins = block.slots;
    int[] flagged = block.flagged;
    long[] cuts = this.cuts;
    for (int n = 0, count = block.lookUp(table); n < count; n++) {
      int i = flagged[n];
      long key = block.key(i);
      int bin = ~bins[i];
      // Either side of the slot's cut is as likely, so this step must not be a branch.
      bin += 1 - isLess(key, cuts[bin]);
      bins[i] =
          bin < cuts.length && cuts[bin] <= key ? SortedKeys.countAtMost(cuts, bin, key) : bin;
    }
  }

  private static int isLess(long a, long b) {
    return (int) (((a >> 1) - (b >> 1) - (~a & b & 1)) >>> 63);
  }
}
