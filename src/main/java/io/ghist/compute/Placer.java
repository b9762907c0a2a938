package io.ghist.compute;

import java.lang.foreign.MemorySegment;

/**
 * Writes blocks of items to scattered places. With the places known and the items in an array, the
 * loop that misses the cache is so short that many of its misses overlap.
 */
public final class Placer {
  private final int size;
  private final Scattered target;
  private final int[] ints;
  private final long[] longs;

  /** Takes the size of an item, 4 or 8, and the most items of a block. */
  public Placer(int size, MemorySegment target, int blockItems) {
    this.size = size;
    this.target = new Scattered(target);
    ints = new int[size == Integer.BYTES ? blockItems : 0];
    longs = new long[size == Integer.BYTES ? 0 : blockItems];
  }

  /** Returns the room for the items of the next {@link #place(int, long[])}. */
  public MemorySegment block() {
    return size == Integer.BYTES ? MemorySegment.ofArray(ints) : MemorySegment.ofArray(longs);
  }

  /** Places {@code count} items of an array, from item {@code first} on. */
  void place(MemorySegment source, long first, int count, long[] places) {
    MemorySegment.copy(source, first * size, block(), 0, (long) count * size);
    place(count, places);
  }

  /** Places the first {@code count} items of the block. */
  public void place(int count, long[] places) {
    if (size == Integer.BYTES) {
      target.put(places, count, ints);
    } else {
      target.put(places, count, longs);
    }
  }
}
