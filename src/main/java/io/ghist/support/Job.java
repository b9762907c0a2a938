package io.ghist.support;

import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One call's threads and progress. Interrupting the thread that made the job cancels it. */
@Internal
public final class Job {
  /** Helper threads by their number, shared among jobs. Idle threads end by themselves. */
  private static final Map<Integer, ForkJoinPool> POOLS = new ConcurrentHashMap<>();

  private static final int MAX_THREADS = 4096;

  /** Waking a parked thread takes about this long, so shorter waits spin. */
  private static final long SPIN_NANOS = 50_000;

  /** How long the threads of a {@link #restless} job spin for the next loop. */
  private static final long LINGER_NANOS = 500_000;

  private final Thread owner = Thread.currentThread();
  private final int threads;
  private final ProgressListener listener;
  private final Memory memory;
  private final long lingerNanos;

  /** The helpers of a restless job that will look at the latest loop without being sent for. */
  private final AtomicInteger onCall = new AtomicInteger();

  private volatile @Nullable Loop latest;
  private Phase phase = Phase.CUTS;
  private long work;
  private long done;

  /** Starts a job on the calling thread and {@code threads - 1} helpers. */
  public Job(int threads, ProgressListener listener) {
    this(threads, listener, Memory.MACHINE);
  }

  /** The same, under a limit on memory. */
  public Job(int threads, ProgressListener listener, Memory memory) {
    this(threads, listener, memory, 0);
  }

  private Job(int threads, ProgressListener listener, Memory memory, long lingerNanos) {
    this.lingerNanos = lingerNanos;
    this.memory = memory;
    this.threads = threads;
    this.listener = listener;
  }

  /** Starts a job on all cores that reports no progress. */
  public static Job quiet() {
    return new Job(Runtime.getRuntime().availableProcessors(), (_, _) -> {});
  }

  /** Starts a job of many short loops that do not nest, between which its helpers stay awake. */
  public static Job restless(int threads) {
    boolean ownCores = threads <= Runtime.getRuntime().availableProcessors();
    return new Job(threads, (_, _) -> {}, Memory.MACHINE, ownCores ? LINGER_NANOS : 0);
  }

  /** Returns a user's number of threads, if it is one that a job can have. */
  public static int checkThreads(int threads) {
    if (threads < 1 || threads > MAX_THREADS) {
      throw new IllegalArgumentException(
          "the number of threads must be from 1 to " + MAX_THREADS + ", not " + threads);
    }
    return threads;
  }

  public int threads() {
    return threads;
  }

  public Memory memory() {
    return memory;
  }

  public ProgressListener listener() {
    return listener;
  }

  /** Starts a phase that consists of {@code work} units. */
  public synchronized void begin(Phase phase, long work) {
    this.phase = phase;
    this.work = work;
    done = 0;
    listener.progress(phase, 0);
  }

  /** Counts units of the current phase as done. */
  public synchronized void advance(long units) {
    done += units;
    if (units > 0) {
      listener.progress(phase, Math.min(1, (double) done / work));
    }
  }

  /** Throws if the job's owner has been interrupted, whose interrupt status stays set. */
  public void checkInterrupt() {
    if (owner.isInterrupted()) {
      throw new CancellationException("interrupted");
    }
  }

  /**
   * Runs {@code task} for 0 to {@code count - 1} in parallel. Calls may nest. Even on a failure it
   * returns only when no task is running, so the caller may then free what the tasks use.
   */
  public void forEach(int count, IntConsumer task) {
    Loop loop = new Loop(count, task);
    try {
      if (lingerNanos > 0 && count > 1) {
        latest = loop;
      }
      for (int i = Math.min(count, threads) - onCall.get(); i > 1; i--) {
        onCall.addAndGet(lingerNanos > 0 ? 1 : 0);
        POOLS
            .computeIfAbsent(threads - 1, Job::newPool)
            .execute(lingerNanos > 0 ? this::help : loop);
      }
    } catch (RuntimeException | Error e) {
      loop.fail(e);
    }
    loop.run();
    loop.await();
  }

  /** As {@link #forEach}, for tasks so short that it takes a batch to be worth waking a thread. */
  public void forEachInBatches(int count, int batch, IntConsumer task) {
    forEach(
        Math.ceilDiv(count, batch),
        index -> {
          int from = index * batch;
          for (int i = from; i < count && i - from < batch; i++) {
            task.accept(i);
          }
        });
  }

  /** A helper that stops lingering looks once more, since a new loop may have counted on it. */
  private void help() {
    onCall.decrementAndGet();
    for (Loop loop = latest, done = null; loop != null && !loop.equals(done); loop = latest) {
      loop.run();
      done = loop;
      if (ForkJoinTask.getPool().hasQueuedSubmissions()) {
        return; // Another job may be waiting for this thread.
      }
      onCall.incrementAndGet();
      for (long start = System.nanoTime();
          done.equals(latest) && System.nanoTime() - start < lingerNanos; ) {
        Thread.onSpinWait();
      }
      onCall.decrementAndGet();
    }
  }

  /**
   * A helper can die only outside a task, for lack of memory, and then the caller does its part.
   */
  private static ForkJoinPool newPool(int helpers) {
    return new ForkJoinPool(
        helpers, ForkJoinPool.defaultForkJoinWorkerThreadFactory, (_, _) -> {}, false);
  }

  private final class Loop implements Runnable {
    private final Thread waiter = Thread.currentThread();
    private final int count;
    private final IntConsumer task;
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger unfinished;

    /** A plain field, since recording a lack of memory must not need any. */
    private volatile @Nullable Throwable failure;

    Loop(int count, IntConsumer task) {
      this.count = count;
      this.task = task;
      unfinished = new AtomicInteger(count);
    }

    @Override
    public void run() {
      for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
        try {
          if (failure == null) {
            checkInterrupt();
            task.accept(i);
          }
        } catch (Throwable e) {
          fail(e);
        }
        if (unfinished.decrementAndGet() == 0 && !waiter.equals(Thread.currentThread())) {
          LockSupport.unpark(waiter);
        }
      }
    }

    synchronized void fail(Throwable e) {
      if (failure == null) {
        failure = e;
      }
    }

    void await() {
      long start = System.nanoTime();
      while (unfinished.get() > 0) {
        if (System.nanoTime() - start < Math.max(SPIN_NANOS, lingerNanos)) {
          Thread.onSpinWait();
        } else {
          LockSupport.park(this);
        }
      }
      Throwable first = failure;
      if (first instanceof Error e) {
        throw e;
      }
      if (first != null) {
        throw first instanceof RuntimeException e ? e : new IllegalStateException(first);
      }
    }
  }
}
