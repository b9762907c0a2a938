package io.ghist.support;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One call's threads and progress. Interrupting the thread that made the job cancels it. */
@Internal
public final class Job {
  private static final int MAX_THREADS = 4096;

  private final Thread owner = Thread.currentThread();
  private final int threads;
  private final ProgressListener listener;
  private final Memory memory;

  private final ReentrantLock reporting = new ReentrantLock();
  private final AtomicLong done = new AtomicLong();
  private volatile Phase phase = Phase.CUTS;
  private volatile long work;

  /** Starts a job on the calling thread and {@code threads - 1} helpers. */
  public Job(int threads, ProgressListener listener) {
    this(threads, listener, Memory.MACHINE);
  }

  /** The same, under a limit on memory. */
  public Job(int threads, ProgressListener listener, Memory memory) {
    this.memory = memory;
    this.threads = threads;
    this.listener = listener;
  }

  /** Starts a job on all cores that reports no progress. */
  public static Job quiet() {
    return new Job(Runtime.getRuntime().availableProcessors(), (_, _) -> {});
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
  public void begin(Phase phase, long work) {
    this.phase = phase;
    this.work = work;
    done.set(0);
    report(/* wait= */ true);
  }

  /** Counts units of the current phase as done. Only the last wait for the listener to be free. */
  public void advance(long units) {
    if (units > 0) {
      report(/* wait= */ done.addAndGet(units) >= work);
    }
  }

  private void report(boolean wait) {
    if (wait) {
      reporting.lock();
    } else if (!reporting.tryLock()) {
      return;
    }
    try {
      long units = done.get();
      listener.progress(phase, units == 0 ? 0 : Math.min(1, (double) units / work));
    } finally {
      reporting.unlock();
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
    forEach(count, task.getClass(), task);
  }

  private void forEach(int count, Class<?> code, IntConsumer task) {
    if (count <= 1 || threads == 1) {
      for (int i = 0; i < count; i++) {
        checkInterrupt();
        task.accept(i);
      }
      return;
    }
    Crew crew = Crew.of(threads - 1);
    Loop loop = new Loop(count, HeadStart.of(code), task);
    try {
      crew.offer(loop, Math.min(count, threads) - 1);
    } catch (RuntimeException | Error e) {
      loop.fail(e);
    }
    try {
      loop.run();
    } catch (OutOfMemoryError e) {
      // Waiting for a turn takes memory, and helpers may be at work already.
      loop.fail(e);
      loop.takeTasks();
    }
    loop.await(crew);
  }

  /** As {@link #forEach}, for tasks so short that it takes a batch to be worth waking a thread. */
  public void forEachInBatches(int count, int batch, IntConsumer task) {
    forEach(
        Math.ceilDiv(count, batch),
        task.getClass(),
        index -> {
          int from = index * batch;
          for (int i = from; i < count && i - from < batch; i++) {
            task.accept(i);
          }
        });
  }

  private final class Loop implements Crew.Work {
    private final Thread waiter = Thread.currentThread();
    private final int count;
    private final HeadStart headStart;
    private final IntConsumer task;
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger unfinished;

    /** A plain field, since recording a lack of memory must not need any. */
    private volatile @Nullable Throwable failure;

    Loop(int count, HeadStart headStart, IntConsumer task) {
      this.headStart = headStart;
      this.count = count;
      this.task = task;
      unfinished = new AtomicInteger(count);
    }

    @Override
    public boolean hasTasksLeft() {
      return next.get() < count;
    }

    @Override
    public void run() {
      headStart.run(this::takeTasks);
    }

    private void takeTasks() {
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

    void await(Crew crew) {
      for (long since = System.nanoTime(); unfinished.get() > 0; ) {
        if (!crew.lingers(since)) {
          LockSupport.park(this);
        }
      }
      crew.withdraw(this);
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
