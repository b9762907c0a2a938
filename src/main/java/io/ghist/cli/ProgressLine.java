package io.ghist.cli;

import io.ghist.support.Phase;
import io.ghist.support.ProgressListener;
import java.io.PrintStream;

/** Shows a long command's progress on one line of a terminal, and prints its warnings. */
final class ProgressLine implements ProgressListener, AutoCloseable {
  private static final long REDRAW_NANOS = 200_000_000;
  private static final int BAR = 30;

  private final PrintStream err;

  @SuppressWarnings("SystemConsoleNull") // From JDK 25 on it is null again without a terminal.
  private final boolean terminal = System.console() != null;

  private long drawnAt = System.nanoTime();
  private int drawnLength;
  private String device = "";

  ProgressLine(PrintStream err) {
    this.err = err;
  }

  String device() {
    return device;
  }

  @Override
  public void device(String name) {
    device = name;
  }

  @Override
  public void progress(Phase phase, double fraction) {
    String task =
        switch (phase) {
          case UPLOAD -> "uploading";
          case CUTS -> "finding cuts";
          case BINS -> "binning";
        };
    show(task, fraction);
  }

  void show(String task, double fraction) {
    if (terminal && System.nanoTime() - drawnAt >= REDRAW_NANOS) {
      int filled = (int) (fraction * BAR);
      String bar = "#".repeat(filled) + ".".repeat(BAR - filled);
      String line = Terminal.format("%-12s [%s] %3.0f%%", task, bar, 100 * fraction);
      err.print("\r" + line);
      drawnLength = line.length();
      drawnAt = System.nanoTime();
    }
  }

  @Override
  public void warning(String message) {
    close();
    err.println("ghist: warning: " + Terminal.printable(message));
  }

  /** Wipes the line. */
  @Override
  public void close() {
    if (drawnLength > 0) {
      err.print("\r" + " ".repeat(drawnLength) + "\r");
      drawnLength = 0;
    }
  }
}
