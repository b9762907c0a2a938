package io.ghist.format;

import io.ghist.support.NativeMemory;
import io.ghist.support.Sizes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Off-heap memory for what the parsers find, until they know how much there is in all. */
final class Scratch implements AutoCloseable {
  /** Slabs double up to this size, so that small files take little and large ones huge pages. */
  private static final long MAX_SLAB = 32 << 20;

  @SuppressWarnings("MustBeClosedChecker") // Closed with this.
  private final Arena arena = Arena.ofShared();

  private MemorySegment free = MemorySegment.NULL;
  private long slab;

  synchronized MemorySegment allocate(long bytes) {
    long padded = Sizes.align(bytes, Long.BYTES);
    if (padded > free.byteSize()) {
      slab = Math.max(padded, Math.min(MAX_SLAB, 2 * slab));
      free = NativeMemory.allocate(arena, slab);
    }
    MemorySegment taken = free.asSlice(0, bytes);
    free = free.asSlice(padded);
    return taken;
  }

  @Override
  public void close() {
    arena.close();
  }
}
