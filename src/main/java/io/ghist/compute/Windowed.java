package io.ghist.compute;

import java.lang.foreign.MemorySegment;

/** A session on dense input, whose bins need not be in memory all at once. */
public interface Windowed {
  /** Sees the bins of some rows at the start of the window, which the next rows overwrite. */
  interface Taker {
    void take(long firstRow, long rows);
  }

  /**
   * Bins every entry, in one pass. The taker gets the rows in order, on the calling thread, each
   * time as many as fit the window until fewer are left.
   *
   * @return the hit counts, as in {@link Binned}
   */
  long[][] bin(Binning binning, MemorySegment window, Taker taker);
}
