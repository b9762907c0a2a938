package io.ghist;

import io.ghist.support.Phase;
import io.ghist.support.ProgressListener;
import java.util.HashSet;
import java.util.Set;

/** Logs a warning at most once a minute, since each batch of a table in parts may give it again. */
final class SparingListener implements ProgressListener {
  static final SparingListener SHARED = new SparingListener();

  private static final long PAUSE_NANOS = 60_000_000_000L;

  private final Set<String> recent = new HashSet<>();
  private long since = System.nanoTime();

  @Override
  public void progress(Phase phase, double fraction) {}

  @Override
  public void warning(String message) {
    if (isNews(message)) {
      ProgressListener.super.warning("in one batch, " + message);
    }
  }

  /** Batches differ in the counts that their warnings give. */
  synchronized boolean isNews(String message) {
    if (System.nanoTime() - since > PAUSE_NANOS) {
      recent.clear();
      since = System.nanoTime();
    }
    return recent.add(message.replaceAll(" \\d+", ""));
  }
}
