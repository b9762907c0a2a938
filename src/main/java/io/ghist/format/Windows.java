package io.ghist.format;

import io.ghist.support.Job;

/** Cuts a run of rows of any length into windows, and looks for an interrupt before each. */
final class Windows {
  /** The most rows of a window, and what each starts at a multiple of. */
  static final int ROWS = 1 << 16;

  interface Task {
    void run(long from, int count);
  }

  private Windows() {}

  static int count(long rows) {
    return Math.toIntExact(Math.ceilDiv(rows, ROWS));
  }

  static void inTurn(long rows, Job job, Task task) {
    for (long from = 0; from < rows; from += ROWS) {
      job.checkInterrupt();
      task.run(from, (int) Math.min(ROWS, rows - from));
    }
  }

  static void inParallel(long rows, Job job, Task task) {
    job.forEach(
        count(rows),
        window -> {
          long from = (long) window * ROWS;
          task.run(from, (int) Math.min(ROWS, rows - from));
        });
  }
}
