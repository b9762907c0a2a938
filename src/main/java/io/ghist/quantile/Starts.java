package io.ghist.quantile;

import java.util.Arrays;
import java.util.List;

/** Takes the first value of each bin, in ascending order. It keeps no object for any of them. */
final class Starts {
  private final long[] cuts;
  private final long[] weights;
  private final long total;
  private int count;
  private long firstKey;
  private long lastStart;

  /** The end of the last bin's first value, or of all if that value is not known yet. */
  private long lastEnd;

  private long largestMixed;

  /** Makes room for so many bins, which will share a total weight. */
  Starts(int bins, long total) {
    cuts = new long[Math.max(0, bins - 1)];
    weights = new long[cuts.length + 1];
    this.total = total;
    lastEnd = total;
  }

  static Starts of(List<Cell> cells, long total) {
    Starts starts = new Starts(cells.size(), total);
    for (Cell cell : cells) {
      starts.add(cell);
    }
    return starts;
  }

  void add(Cell cell) {
    add(cell.start(), cell.end(), cell.single(), cell.key());
  }

  /** Takes the fields of a {@link Cell}. */
  void add(long start, long end, boolean single, long key) {
    if (count == 0) {
      firstKey = key;
    } else {
      cuts[count - 1] = key;
      weights[count - 1] = start - lastStart;
      if (single && start > lastEnd) {
        largestMixed = Math.max(largestMixed, start - lastStart);
      }
    }
    count++;
    lastStart = start;
    lastEnd = single ? end : total;
  }

  int count() {
    return count;
  }

  /**
   * Returns the weight of the largest bin of several values, among those whose bounds are known.
   */
  long largestMixed() {
    return Math.max(largestMixed, total > lastEnd ? total - lastStart : 0);
  }

  /** Returns the bins, once every value is known. */
  Found found() {
    int last = Math.max(0, count - 1);
    weights[last] = total - lastStart;
    return last == cuts.length
        ? new Found(firstKey, cuts, weights)
        : new Found(firstKey, Arrays.copyOf(cuts, last), Arrays.copyOf(weights, last + 1));
  }
}
