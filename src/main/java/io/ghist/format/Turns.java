package io.ghist.format;

/** Lets threads take consecutively numbered steps one at a time and in order. */
final class Turns {
  private int next;
  private boolean abandoned;

  Turns(int first) {
    next = first;
  }

  /** Takes a step after all earlier ones. Returns false if the turns were abandoned before that. */
  synchronized boolean take(int number, Runnable step) {
    await(number);
    if (abandoned) {
      return false;
    }
    step.run();
    next++;
    notifyAll();
    return true;
  }

  /** Releases those who wait, for a thread that will not take its step. */
  synchronized void abandon() {
    abandoned = true;
    notifyAll();
  }

  /** The wait is short, so an interrupt is kept for the caller's next check. */
  private synchronized void await(int number) {
    boolean interrupted = false;
    while (next != number && !abandoned) {
      try {
        wait();
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
