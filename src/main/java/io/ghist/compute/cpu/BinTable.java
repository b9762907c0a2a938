package io.ghist.compute.cpu;

import io.ghist.compute.Binning;
import io.ghist.compute.Counts;
import io.ghist.compute.Grid;
import io.ghist.compute.SortedKeys;
import io.ghist.data.KeyRange;
import io.ghist.index.HistogramCuts;
import java.util.Arrays;

/**
 * Finds one feature's bins with one look into a table over a grid that is fitted to its cuts.
 *
 * <p>An entry holds its slot's first bin above {@link #lowBits} low bits. If one cut divides the
 * slot, those bits hold what the cut's own low bits lack to overflow, so adding a key's low bits
 * carries into the bin exactly when the key has reached the cut. The few slots for which that does
 * not work hold the complement of their first bin, and their keys are searched for.
 */
final class BinTable {
  private static final int SLOTS_PER_CUT = 16;

  /** Wide keys differ above the low bits, so the slots with a cut should hold few of them. */
  private static final int SLOTS_PER_WIDE_CUT = 64;

  private static final int MAX_SLOTS = 1 << 20;

  /** With fewer rows, in all or for each cut, searching for them is quicker than making a table. */
  private static final int MIN_ROWS = 512;

  private static final int MIN_ROWS_PER_CUT = 8;

  private final long[] cuts;
  private final Grid grid;
  private final int lowBits;
  private final int[] table;

  /** What {@link #label} makes of each number from {@link #bin}; empty if they are the bins. */
  private final int[] labels;

  /** Sizes the table so that filling it takes less time than binning the span. */
  BinTable(Binning binning, int feature, Span span) {
    cuts = binning.cuts()[feature];
    labels =
        binning.labels(feature).length == 0
            ? binning.labels(feature)
            : withAbsent(binning.labels(feature));
    KeyRange domain = span.column().type().keys();
    long rows = span.length();
    long perCut = domain.high() > Integer.MAX_VALUE ? SLOTS_PER_WIDE_CUT : SLOTS_PER_CUT;
    long slots = Math.min(Math.min(rows, MAX_SLOTS), perCut * Math.max(64, cuts.length));
    boolean worthIt = rows >= Math.max(MIN_ROWS, (long) MIN_ROWS_PER_CUT * cuts.length);
    grid = worthIt ? Grid.fit(cuts, cuts.length, domain, (int) slots) : Grid.SINGLE;
    lowBits = Integer.numberOfLeadingZeros(bins() + Counts.SPARE) - 1;
    table = new int[worthIt ? grid.slots() + Counts.SPARE : 0];
    if (worthIt) {
      fill();
    }
  }

  private void fill() {
    int filled = 0;
    for (int bin = 0; bin < cuts.length; bin++) {
      int slot = grid.slotOf(cuts[bin]);
      if (slot >= filled) {
        Arrays.fill(table, filled, slot, bin << lowBits);
        filled = slot;
        if (cuts[bin] > grid.low(slot)) {
          table[filled++] = divided(slot, bin);
        }
      }
    }
    Arrays.fill(table, filled, grid.slots(), cuts.length << lowBits);
    for (int spare = 0; spare < Counts.SPARE; spare++) {
      table[grid.slots() + spare] = (bins() + spare) << lowBits;
    }
  }

  private int bins() {
    return cuts.length + 1;
  }

  /** Returns a number that no bin from {@link #label} exceeds, and every missing entry does. */
  int lastBin() {
    return labels.length == 0 ? cuts.length : HistogramCuts.MAX_BINS - 1;
  }

  /** Turns the numbers from {@link #bin}, which hits are counted by, into the bins to store. */
  void label(KeyBlock block) {
    if (labels.length > 0) {
      var _ = Lookup.apply(labels, block);
    }
  }

  /** Writes each row's bin to the block's slots. An absent entry gets a number past the last. */
  void bin(KeyBlock block) {
    if (table.length == 0) {
      block.search(cuts);
      return;
    }
    block.locate(grid);
    int[] entries = block.slots;
    int[] flagged = block.flagged;
    long[] cuts = this.cuts;
    for (int n = 0, count = Lookup.apply(table, block); n < count; n++) {
      int i = flagged[n];
      long key = block.key(i);
      int bin = ~entries[i];
      // Either side of the slot's cut is as likely, so this step must not be a branch.
      bin += 1 - SortedKeys.isLess(key, cuts[bin]);
      if (bin < cuts.length && cuts[bin] <= key) {
        bin = SortedKeys.countAtMost(cuts, bin, key);
      }
      entries[i] = bin << lowBits;
    }
    block.carry(lowBits);
  }

  private static int[] withAbsent(int[] labels) {
    int[] all = new int[labels.length + Counts.SPARE];
    Arrays.setAll(
        all, i -> i < labels.length && labels[i] >= 0 ? labels[i] : HistogramCuts.MAX_BINS);
    return all;
  }

  /** Returns the entry of a slot in which the cut after {@code bin} is the first. */
  private int divided(int slot, int bin) {
    long high = grid.high(slot);
    boolean alone = bin + 1 == cuts.length || cuts[bin + 1] > high;
    boolean lowBitsDecide = grid.low(slot) >> lowBits == high >> lowBits;
    int cutBits = (int) cuts[bin] & ((1 << lowBits) - 1);
    return alone && lowBitsDecide ? ((bin + 1) << lowBits) - cutBits : ~bin;
  }
}
