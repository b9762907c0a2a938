package io.ghist.compute;

/** Searches among keys in non-decreasing order. */
public final class SortedKeys {
  private SortedKeys() {}

  /** Returns 1 if {@code a < b} and 0 if not, without a branch. */
  public static int isLess(long a, long b) {
    return (int) (((a >> 1) - (b >> 1) - (~a & b & 1)) >>> 63);
  }

  /**
   * Returns how many of the keys are at most {@code key}, given that the first {@code known} are.
   * It gallops, because the answer is nearly always close.
   */
  public static int countAtMost(long[] keys, int known, long key) {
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
