package io.ghist.boost;

import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Layout;
import io.ghist.support.GHistException;
import java.util.Arrays;
import java.util.List;

/** The rows of an index, numbered in 32 bits, and where their raw bins lie. */
final class IndexRows {
  /** Arrays have a place per row, and a histogram has two per bin. */
  private static final int MAX_ROWS = Integer.MAX_VALUE - 8;

  private static final int MAX_BINS = MAX_ROWS / 2 - 1;

  /** Sees places of an array whose rows all lie in one chunk. */
  interface Run {
    void read(GHistIndexMatrix.Chunk chunk, int from, int to);
  }

  final GHistIndexMatrix index;

  /** Each feature's first global bin, then the number of bins. */
  final int[] offsets;

  private final List<GHistIndexMatrix.Chunk> chunks;
  private final long[] firstRows;

  IndexRows(GHistIndexMatrix index) {
    this.index = index;
    var _ = count(index);
    if (index.cuts().totalBins() > MAX_BINS) {
      throw new GHistException(
          "the index has %d bins, but a histogram holds at most %d; use fewer bins"
              .formatted(index.cuts().totalBins(), MAX_BINS));
    }
    offsets = Arrays.stream(index.cuts().cutPtrs()).mapToInt(Math::toIntExact).toArray();
    chunks = index.chunks();
    firstRows = chunks.stream().mapToLong(GHistIndexMatrix.Chunk::firstRow).toArray();
  }

  /** Returns the number of an index's rows, if arrays can hold them. */
  static int count(GHistIndexMatrix index) {
    if (index.rows() > MAX_ROWS) {
      throw new GHistException(
          "the index has %d rows, but boosting takes at most %d; use a part of it"
              .formatted(index.rows(), MAX_ROWS));
    }
    return (int) index.rows();
  }

  int features() {
    return offsets.length - 1;
  }

  int bins(int feature) {
    return offsets[feature + 1] - offsets[feature];
  }

  /** Returns whether each cell is one byte of the dense layout, which has loops of its own. */
  boolean areBytes() {
    return index.layout() == Layout.DENSE && index.bits() == Byte.SIZE;
  }

  /** Shows the rows at some places of an array, chunk by chunk. */
  void forEachRun(int[] rows, Range range, Run run) {
    for (int from = range.from(), to = range.to(); from < range.to(); from = to) {
      int found = Arrays.binarySearch(firstRows, rows[from]);
      GHistIndexMatrix.Chunk chunk = chunks.get(found >= 0 ? found : -found - 2);
      if (chunks.size() > 1) {
        to = from + 1;
        while (to < range.to()
            && rows[to] >= chunk.firstRow()
            && rows[to] - chunk.firstRow() < chunk.rows()) {
          to++;
        }
      }
      run.read(chunk, from, to);
    }
  }
}
