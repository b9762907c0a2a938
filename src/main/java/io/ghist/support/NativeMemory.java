package io.ghist.support;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Large off-heap blocks that the caller overwrites in full. {@link Arena#allocate} zeroes a block
 * on one thread, a page fault every 4 KB, which takes longer than binning into it.
 */
@Internal
@SuppressWarnings("restricted")
public final class NativeMemory {
  private static final long HUGE_PAGE = 2 << 20;
  private static final long ALIGNMENT = 64;

  private NativeMemory() {}

  /** Returns memory of undefined content that lives until {@code arena} closes. */
  public static MemorySegment allocate(Arena arena, long bytes) {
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

  /** Gives a new shared arena to a result that takes it over, or closes it if there is none. */
  @SuppressWarnings("MustBeClosedChecker")
  public static <T> T inNewArena(Function<Arena, T> owner) {
    Arena arena = Arena.ofShared();
    try {
      return owner.apply(arena);
    } catch (RuntimeException | Error e) {
      arena.close();
      throw e;
    }
  }

  /** Linked on first use, which small inputs never reach. */
  private static final class LibC {
    private static final int MADV_HUGEPAGE = 14;
    private static final MethodHandle MALLOC =
        link("malloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
    private static final MethodHandle FREE = link("free", FunctionDescriptor.ofVoid(JAVA_LONG));
    private static final @Nullable MethodHandle MADVISE =
        "Linux".equals(System.getProperty("os.name"))
            ? link("madvise", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT))
            : null;

    private static MethodHandle link(String name, FunctionDescriptor signature) {
      Linker linker = Linker.nativeLinker();
      return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }

    static long malloc(long bytes) {
      try {
        return (long) MALLOC.invokeExact(bytes);
      } catch (Throwable e) {
        throw new IllegalStateException(e);
      }
    }

    static void free(long address) {
      try {
        FREE.invokeExact(address);
      } catch (Throwable e) {
        throw new IllegalStateException(e);
      }
    }

    static void preferHugePages(long address, long bytes) {
      try {
        if (MADVISE != null) {
          MADVISE.invokeExact(address, bytes, MADV_HUGEPAGE);
        }
      } catch (Throwable e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
