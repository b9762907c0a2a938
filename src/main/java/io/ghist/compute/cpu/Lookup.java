package io.ghist.compute.cpu;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Reads a table at many places. It is the one hot loop that the JIT cannot vectorise by itself, and
 * so the only one with a form for the Vector API.
 */
class Lookup {
  static final Lookup SCALAR = new Lookup();

  /** The room that {@code flagged} needs beyond the number of slots. */
  static final int SLACK = 16;

  /**
   * Loading and compiling the Vector API costs a process some tenths of a second, which only long
   * work repays.
   */
  private static final long ENTRIES_TO_REPAY_WARM_UP = 1L << 29;

  private static final boolean HAS_VECTOR_API =
      ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent();

  private static final AtomicLong ENTRIES_SO_FAR = new AtomicLong();

  /** Returns the faster form for a build of this many entries. Both give the same result. */
  static Lookup forEntries(long entries) {
    boolean repays = ENTRIES_SO_FAR.addAndGet(entries) >= ENTRIES_TO_REPAY_WARM_UP;
    return HAS_VECTOR_API && repays ? VectorLookup.ifFaster() : SCALAR;
  }

  /**
   * Replaces each of the first {@code size} slots by its entry in the table. Lists the positions of
   * the negative entries in {@code flagged}, and returns their number.
   */
  int apply(int[] table, int[] slots, int size, int[] flagged) {
    return finish(table, slots, 0, size, flagged, 0);
  }

  /** As {@link #apply}, from a position on, with {@code listed} positions flagged before. */
  static int finish(int[] table, int[] slots, int from, int size, int[] flagged, int listed) {
    // Two loops without a branch are quicker than one with, and than one that does both.
    return replace(table, slots, from, size) < 0
        ? list(slots, from, size, flagged, listed)
        : listed;
  }

  /** Returns the bits that any entry has. */
  private static int replace(int[] table, int[] slots, int from, int to) {
    int any = 0;
    for (int i = from; i < to; i++) {
      int entry = table[slots[i]];
      slots[i] = entry;
      any |= entry;
    }
    return any;
  }

  private static int list(int[] entries, int from, int to, int[] flagged, int listed) {
    int count = listed;
    for (int i = from; i < to; i++) {
      flagged[count] = i;
      count += entries[i] >>> 31;
    }
    return count;
  }
}
