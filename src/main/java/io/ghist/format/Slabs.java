package io.ghist.format;

import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/**
 * Hands many threads memory of undefined content. Arrow's buffers are too small for huge pages one
 * by one, so they are cut from blocks that grow with the demand.
 */
final class Slabs implements SegmentAllocator {
  private static final long ALIGNMENT = 64;
  private static final long MAX_SLAB = 64 << 20;

  private final Arena arena;
  private MemorySegment first = MemorySegment.NULL;
  private MemorySegment rest = MemorySegment.NULL;
  private long taken;

  Slabs(Arena arena) {
    this.arena = arena;
  }

  /** Takes all memory back, to give it out anew from one block that would have held it. */
  synchronized void rewind() {
    if (taken > first.byteSize()) {
      first = NativeMemory.allocate(arena, taken + taken / 2);
    }
    rest = first;
    taken = 0;
  }

  @Override
  public synchronized MemorySegment allocate(long bytes, long alignment) {
    long padded = Math.addExact(bytes, ALIGNMENT - 1) & -ALIGNMENT;
    if (padded > rest.byteSize()) {
      rest = NativeMemory.allocate(arena, Math.max(padded, Math.min(4 * taken, MAX_SLAB)));
    }
    MemorySegment memory = rest.asSlice(0, bytes);
    rest = rest.asSlice(padded);
    taken += padded;
    return memory;
  }
}
