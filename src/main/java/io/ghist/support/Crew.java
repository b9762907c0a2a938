package io.ghist.support;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The helper threads that all jobs of one size share. Waking a thread takes longer than many a
 * loop, so a helper stays awake for a moment after its last. Idle threads end by themselves.
 */
final class Crew {
  /** How long a thread looks for work, or for the end of its loop, before it sleeps. */
  private static final long LINGER_NANOS = 1_500_000;

  private static final Map<Integer, Crew> BY_SIZE = new ConcurrentHashMap<>();

  /** Tasks that any number of threads may run at once. */
  interface Work extends Runnable {
    boolean hasTasksLeft();
  }

  private final int size;
  private final long lingerNanos;
  private final ForkJoinPool pool;
  private final Queue<Work> offers = new ConcurrentLinkedQueue<>();

  /** The helpers that have been sent for and are not yet done. */
  private final AtomicInteger awake = new AtomicInteger();

  /** Those of them that run no task, and so will see an offer. */
  private final AtomicInteger looking = new AtomicInteger();

  private Crew(int size) {
    this.size = size;
    lingerNanos = size < Runtime.getRuntime().availableProcessors() ? LINGER_NANOS : 0;
    // A helper can die only outside a task, for lack of memory, and then the caller does its part.
    pool =
        new ForkJoinPool(
            size, ForkJoinPool.defaultForkJoinWorkerThreadFactory, (_, _) -> {}, false);
  }

  static Crew of(int size) {
    return BY_SIZE.computeIfAbsent(size, Crew::new);
  }

  /** Asks up to so many helpers to join in some work, until it is withdrawn. */
  void offer(Work work, int helpers) {
    offers.add(work);
    send(helpers - looking.get());
  }

  private void send(int helpers) {
    for (int i = 0; i < helpers; i++) {
      if (awake.incrementAndGet() > size) {
        awake.decrementAndGet();
        return;
      }
      looking.incrementAndGet();
      try {
        pool.execute(this::help);
      } catch (RuntimeException | Error e) {
        looking.decrementAndGet();
        awake.decrementAndGet();
        throw e;
      }
    }
  }

  void withdraw(Work work) {
    offers.remove(work);
  }

  /** Yields, and returns whether a thread that began to wait at some time should stay awake. */
  @SuppressWarnings("ThreadPriorityCheck") // A compiler thread may need the core more.
  boolean lingers(long since) {
    Thread.yield();
    return System.nanoTime() - since < lingerNanos;
  }

  private void help() {
    try {
      long since = System.nanoTime();
      for (Work work = find(); work != null || lingers(since); work = find()) {
        if (work != null) {
          looking.decrementAndGet();
          try {
            work.run();
          } finally {
            looking.incrementAndGet();
          }
          since = System.nanoTime();
        }
      }
    } finally {
      looking.decrementAndGet();
      awake.decrementAndGet();
    }
    // An offer may have counted on this helper just as it left.
    if (find() != null) {
      send(1);
    }
  }

  private @Nullable Work find() {
    for (Work work : offers) {
      if (work.hasTasksLeft()) {
        return work;
      }
    }
    return null;
  }
}
