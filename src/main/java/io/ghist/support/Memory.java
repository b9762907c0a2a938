package io.ghist.support;

import com.sun.management.OperatingSystemMXBean;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A limit on the private memory of builds, and the folder that takes what goes past it.
 *
 * <p>Half of the limit is for what grows with the rows: decoded columns, copies and bins. Those
 * come from this class's arenas, which map temporary files once that half is taken. The other half
 * is for working room, which its users size by {@link #share}.
 */
@Internal
public final class Memory {
  /** The least limit. */
  public static final long MIN_LIMIT = 1 << 20;

  /** What all builds without a limit of their own hold together. */
  private static final AtomicLong HELD_OF_MACHINE = new AtomicLong();

  /** The memory that the machine or its container has beside the heap. */
  public static final Memory MACHINE = new Memory(null, null);

  /** Asking the machine takes as long as a small build, so it is taken to have this much. */
  private static final long SURELY_THERE = Math.min(1L << 30, Runtime.getRuntime().maxMemory());

  private final @Nullable Long limit;
  private final @Nullable Path folder;
  private final AtomicLong held;

  /** Takes null for the machine's memory, and for Java's temporary folder. */
  public Memory(@Nullable Long limit, @Nullable Path folder) {
    this.limit = limit;
    this.folder = folder;
    held = limit == null ? HELD_OF_MACHINE : new AtomicLong();
  }

  /** Returns a shared arena whose memory counts against the limit until it closes. */
  public Arena newArena() {
    return new LimitedArena(this);
  }

  /** Gives a new arena to a result that takes it over, or closes it if there is none. */
  public <T> T inNewArena(Function<Arena, T> owner) {
    Arena arena = newArena();
    try {
      return owner.apply(arena);
    } catch (RuntimeException | Error e) {
      arena.close();
      throw e;
    }
  }

  /** Returns whether an arena could give out so much more without a temporary file. */
  public boolean hasRoomFor(long bytes) {
    long wanted = held.get() + bytes;
    return share(wanted, 2) == wanted;
  }

  /** Returns {@code wanted} bytes, or one of so many parts of the limit if that is less. */
  public long share(long wanted, long parts) {
    if (limit == null && wanted <= SURELY_THERE / parts) {
      return wanted;
    }
    return Math.min(wanted, (limit != null ? limit : Machine.BESIDE_HEAP) / parts);
  }

  /** Returns the folder for temporary files. */
  public Path folder() {
    return folder != null ? folder : Path.of(System.getProperty("java.io.tmpdir"));
  }

  /** Counts bytes as held, if there is room for them. */
  boolean take(long bytes) {
    synchronized (held) {
      boolean room = hasRoomFor(bytes);
      held.addAndGet(room ? bytes : 0);
      return room;
    }
  }

  void giveBack(long bytes) {
    held.addAndGet(-bytes);
  }

  private static final class Machine {
    static final long BESIDE_HEAP =
        ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize()
            - Runtime.getRuntime().totalMemory();
  }
}
