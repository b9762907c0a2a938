package io.ghist.support;

/**
 * Hears how a build advances. One build makes one call at a time, from any of its threads. An
 * exception thrown here ends the build.
 */
@FunctionalInterface
public interface ProgressListener {
  /** Reports that {@code fraction} of a phase is done; 0 marks the start of the phase. */
  void progress(Phase phase, double fraction);

  /** Names the device that the build runs on, before its first phase. */
  default void device(String name) {}

  /** Reports something that did not stop the build. The default logs it as a warning. */
  default void warning(String message) {
    System.getLogger("io.ghist").log(System.Logger.Level.WARNING, message);
  }
}
