package io.ghist.format;

import io.ghist.support.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import org.jspecify.annotations.Nullable;

/** Memory of undefined content for what a reader needs only on the way. Many threads may use it. */
final class Scratch implements SegmentAllocator, AutoCloseable {
  private final Memory memory;
  private @Nullable Arena arena;
  private @Nullable Slabs slabs;

  Scratch(Memory memory) {
    this.memory = memory;
  }

  @Override
  public synchronized MemorySegment allocate(long bytes, long alignment) {
    if (slabs == null) {
      arena = memory.newArena();
      slabs = new Slabs(arena);
    }
    return slabs.allocate(bytes, alignment);
  }

  /** Gives all memory out anew, so that one batch after another touches the same pages. */
  synchronized void reuse() {
    if (slabs != null) {
      slabs.rewind();
    }
  }

  @Override
  public synchronized void close() {
    if (arena != null) {
      arena.close();
    }
    arena = null;
    slabs = null;
  }
}
