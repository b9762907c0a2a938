package io.ghist.compute.cpu;

/** Searches among keys in non-decreasing order. */
final class SortedKeys {
  private SortedKeys() {}

  /**
   * Returns how many of the keys are at most {@code key}, given that the first {@code known} are.
   * It gallops, because the answer is nearly always close.
   */
  static int countAtMost(long[] keys, int known, long key) {
    int count = known;
    int step = 1;
    while (step <= keys.length - count && keys[count + step - 1] <= key) {
      count += step;
      step *= 2;
    }
    for (step /= 2; step > 0; step /= 2) {
      if (step <= keys.length - count && keys[count + step - 1] <= key) {
        count += step;
      }
    }
    return count;
  }
}
