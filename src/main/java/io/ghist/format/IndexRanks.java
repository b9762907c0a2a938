package io.ghist.format;

import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.util.Arrays;

/** The rank of each index among those that occur, in memory that follows their number. */
final class IndexRanks {
  private static final int MAX_SLOTS = 1 << 30;

  /** An open-addressed table of complemented indices, which leaves 0 for a free slot. */
  private long[] slots = new long[1 << 10];

  private int count;
  private final long[] ascending;
  private final int[] ranks;

  IndexRanks(Spans indices, Job job) {
    indices.forEach(
        (span, _) -> {
          job.checkInterrupt();
          for (long i = 0, size = span.size(); i < size; i++) {
            add(span.get(i));
          }
        });
    ascending = new long[count];
    int found = 0;
    for (long slot : slots) {
      if (slot != 0) {
        ascending[found++] = ~slot;
      }
    }
    Arrays.sort(ascending);
    ranks = new int[slots.length];
    for (int rank = 0; rank < count; rank++) {
      ranks[slotOf(ascending[rank])] = rank;
    }
  }

  /** Spreads indices over a table whose size is a power of two, 2 or more. */
  static int hash(long index, int tableSize) {
    return (int) ((index * 0x9E37_79B9_7F4A_7C15L) >>> Long.numberOfLeadingZeros(tableSize - 1L));
  }

  long[] ascending() {
    return ascending;
  }

  int of(long index) {
    return ranks[slotOf(index)];
  }

  private void add(long index) {
    int slot = slotOf(index);
    if (slots[slot] == 0) {
      slots[slot] = ~index;
      if (++count > slots.length / 2) {
        grow();
      }
    }
  }

  private void grow() {
    if (slots.length == MAX_SLOTS) {
      throw new GHistException("the input has more than " + MAX_SLOTS / 2 + " distinct features");
    }
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long slot : old) {
      if (slot != 0) {
        slots[slotOf(~slot)] = slot;
      }
    }
  }

  private int slotOf(long index) {
    int slot = hash(index, slots.length);
    while (slots[slot] != 0 && slots[slot] != ~index) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
