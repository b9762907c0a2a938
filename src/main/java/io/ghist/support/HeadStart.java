package io.ghist.support;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Has one thread at a time run a piece of code for its first moments in the process.
 *
 * <p>Until the JIT optimises a loop, every step of it updates counters that all threads share. One
 * thread fills them within milliseconds. Sixteen fight over them for tenths of a second, in which
 * they get next to nothing done.
 */
@Internal
public final class HeadStart {
  /** The more threads there can be, the more they would lose. */
  private static final long NANOS =
      2_500_000L * Math.min(16, Runtime.getRuntime().availableProcessors());

  private static final ClassValue<HeadStart> BY_CODE =
      new ClassValue<>() {
        @Override
        protected HeadStart computeValue(Class<?> code) {
          return new HeadStart();
        }
      };

  private final ReentrantLock alone = new ReentrantLock();
  private final AtomicLong left = new AtomicLong(NANOS);

  private HeadStart() {}

  /** Returns the head start of the code that a class stands for, such as that of a lambda. */
  public static HeadStart of(Class<?> code) {
    return BY_CODE.get(code);
  }

  /** Runs the code, after waiting for other threads that do, but never beyond the head start. */
  public void run(Runnable code) {
    if (left.get() <= 0 || !takeTurn()) {
      code.run();
      return;
    }
    long start = System.nanoTime();
    try {
      code.run();
    } finally {
      left.addAndGet(start - System.nanoTime());
      alone.unlock();
    }
  }

  private boolean takeTurn() {
    try {
      if (alone.tryLock(left.get(), TimeUnit.NANOSECONDS)) {
        return true;
      }
      left.set(0);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return false;
  }
}
