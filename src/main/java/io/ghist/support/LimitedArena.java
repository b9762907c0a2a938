package io.ghist.support;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;

/** A shared arena that gives out private memory up to a limit, and temporary files past it. */
final class LimitedArena implements Arena {
  /** Small blocks share files, which grow to this size, since a process can map only so many. */
  private static final long MAX_SHARED_FILE = 64 << 20;

  private static final long MIN_SHARED_FILE = 1 << 20;

  private final Memory memory;

  @SuppressWarnings("MustBeClosedChecker") // Closed with this.
  private final Arena own = Arena.ofShared();

  private final AtomicLong held = new AtomicLong();
  private MemorySegment unused = MemorySegment.NULL;
  private long spooled;

  LimitedArena(Memory memory) {
    this.memory = memory;
  }

  @Override
  public MemorySegment allocate(long bytes, long alignment) {
    return take(bytes) ? own.allocate(bytes, alignment) : spool(bytes, alignment);
  }

  /** As {@link NativeMemory#allocate}. */
  MemorySegment block(long bytes) {
    return take(bytes) ? NativeMemory.allocate(own, bytes) : spool(bytes, NativeMemory.ALIGNMENT);
  }

  @Override
  public MemorySegment.Scope scope() {
    return own.scope();
  }

  @Override
  public void close() {
    own.close();
    memory.giveBack(held.getAndSet(0));
  }

  private boolean take(long bytes) {
    // A size that no arena allows gets the usual error.
    boolean taken = bytes <= 0 || memory.take(bytes);
    held.addAndGet(taken ? Math.max(0, bytes) : 0);
    return taken;
  }

  private synchronized MemorySegment spool(long bytes, long alignment) {
    long skipped = Sizes.align(unused.address(), alignment) - unused.address();
    if (bytes > unused.byteSize() - skipped) {
      long size = Math.clamp(spooled, MIN_SHARED_FILE, MAX_SHARED_FILE);
      spooled += Math.max(size, bytes);
      if (bytes > size / 2) {
        return Spool.zeros(bytes, memory.folder(), own);
      }
      unused = Spool.zeros(size, memory.folder(), own);
      skipped = 0;
    }
    MemorySegment taken = unused.asSlice(skipped, bytes);
    unused = unused.asSlice(skipped + bytes);
    return taken;
  }
}
