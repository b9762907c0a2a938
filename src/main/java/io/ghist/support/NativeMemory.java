package io.ghist.support;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Large off-heap blocks that the caller overwrites in full. {@link Arena#allocate} zeroes a block
 * on one thread, a page fault every 4 KB, which takes longer than binning into it.
 */
@Internal
@SuppressWarnings("restricted")
public final class NativeMemory {
  private static final long HUGE_PAGE = 2 << 20;
  static final long ALIGNMENT = 64;

  /** Never started, so that it owns no arena. */
  private static final Thread STRANGER = new Thread(null, () -> {}, "stranger", 0, false);

  private NativeMemory() {}

  /** Returns whether only one thread may use a segment. */
  public static boolean isConfined(MemorySegment segment) {
    return !segment.isAccessibleBy(STRANGER);
  }

  /** Returns memory of undefined content that lives until {@code arena} closes. */
  public static MemorySegment allocate(Arena arena, long bytes) {
    if (arena instanceof LimitedArena limited) {
      return limited.block(bytes);
    }
    if (bytes < 2 * HUGE_PAGE) {
      return arena.allocate(bytes, ALIGNMENT);
    }
    long block = LibC.malloc(bytes + HUGE_PAGE);
    if (block == 0) {
      throw new GHistException("out of memory: cannot allocate " + Sizes.bytes(bytes));
    }
    long start = (block + HUGE_PAGE - 1) & -HUGE_PAGE;
    LibC.preferHugePages(start, bytes);
    return MemorySegment.ofAddress(start).reinterpret(bytes, arena, _ -> LibC.free(block));
  }
}
