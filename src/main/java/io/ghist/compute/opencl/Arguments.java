package io.ghist.compute.opencl;

/** Checks the numbers that callers give to the sorts and scans. */
final class Arguments {
  private Arguments() {}

  static void checkRange(String name, int value, int least, int most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          "%s is %d, but must be from %d to %d".formatted(name, value, least, most));
    }
  }

  static void checkCount(String name, int value) {
    checkRange(name, value, 0, Integer.MAX_VALUE);
  }
}
