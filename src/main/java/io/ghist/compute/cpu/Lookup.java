package io.ghist.compute.cpu;

/**
 * Reads a table at many places. Two loops without a branch are quicker than one with, and about as
 * quick as the gather and compress instructions of the Vector API, which is slow to warm up.
 */
final class Lookup {
  private Lookup() {}

  /**
   * Replaces each of a block's slots by its entry in the table. Lists the positions of the negative
   * entries as the block's flagged rows, and returns their number.
   */
  static int apply(int[] table, KeyBlock block) {
    int any = replace(table, block.slots, block.size());
    return any < 0 ? listNegative(block.slots, block.size(), block.flagged) : 0;
  }

  /** Returns the bits that any entry has. */
  private static int replace(int[] table, int[] slots, int size) {
    int any = 0;
    for (int i = 0; i < size; i++) {
      int entry = table[slots[i]];
      slots[i] = entry;
      any |= entry;
    }
    return any;
  }

  private static int listNegative(int[] entries, int size, int[] flagged) {
    int count = 0;
    for (int i = 0; i < size; i++) {
      flagged[count] = i;
      count += entries[i] >>> 31;
    }
    return count;
  }
}
