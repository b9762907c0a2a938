package io.ghist.cli;

import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the heap's garbage within a limit on memory. The JVM would let it grow with the machine's
 * memory, and a maximum for the heap would fail a build whose cuts alone need more.
 */
final class HeapWatch implements AutoCloseable {
  private static final long MIN_GARBAGE = 32 << 20;
  private static final int PARTS_OF_MEMORY = 8;
  private static final long PERIOD_NANOS = 10_000_000;

  private final Thread thread;

  HeapWatch(long limit) {
    long garbage = Math.max(MIN_GARBAGE, limit / PARTS_OF_MEMORY);
    thread = Thread.ofPlatform().daemon().start(() -> watch(garbage));
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private static void watch(long garbage) {
    long live = 0;
    while (!Thread.interrupted()) {
      // Collecting takes time by the live data, so more of that must allow more garbage.
      if (used() > live + Math.max(garbage, live / 2)) {
        System.gc();
        live = used();
      }
      LockSupport.parkNanos(PERIOD_NANOS);
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
