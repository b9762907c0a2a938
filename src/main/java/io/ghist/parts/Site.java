package io.ghist.parts;

import java.util.OptionalInt;

/**
 * What the machine that reads a part may use for it.
 *
 * @param gpu the position among the machine's GPUs of the one that is set aside for the work
 */
public record Site(int threads, OptionalInt gpu) {
  /** Returns all cores of this machine. */
  public static Site here() {
    return new Site(Runtime.getRuntime().availableProcessors(), OptionalInt.empty());
  }
}
