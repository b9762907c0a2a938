package io.ghist.compute;

/** Searches among keys in non-decreasing order. */
public final class SortedKeys {
  private static final int KEYS_PER_CACHE_LINE = 8;

  private SortedKeys() {}

  /** Returns 1 if {@code a < b} and 0 if not, without a branch. */
  public static int isLess(long a, long b) {
    return (int) (((a >> 1) - (b >> 1) - (~a & b & 1)) >>> 63);
  }

  /**
   * Writes how many of the sorted keys are at most each of the first {@code size} sought ones. It
   * takes four at a time, so both arrays need room up to a multiple of 4.
   */
  public static void countEach(long[] sorted, long[] sought, int size, int[] counts) {
    fetch(sorted, size);
    for (int i = 0; i < size; i += 4) {
      long keyA = sought[i];
      long keyB = sought[i + 1];
      long keyC = sought[i + 2];
      long keyD = sought[i + 3];
      int a = -1;
      int b = -1;
      int c = -1;
      int d = -1;
      for (int left = sorted.length + 1, half = left >> 1;
          half > 0;
          left -= half, half = left >> 1) {
        a += half & (isLess(keyA, sorted[a + half]) - 1);
        b += half & (isLess(keyB, sorted[b + half]) - 1);
        c += half & (isLess(keyC, sorted[c + half]) - 1);
        d += half & (isLess(keyD, sorted[d + half]) - 1);
      }
      counts[i] = a + 1;
      counts[i + 1] = b + 1;
      counts[i + 2] = c + 1;
      counts[i + 3] = d + 1;
    }
  }

  /** The same for keys of 32 bits, whose differences cannot overflow. */
  public static void countEach(long[] sorted, int[] sought, int size, int[] counts) {
    fetch(sorted, size);
    for (int i = 0; i < size; i += 4) {
      long keyA = sought[i] + 1L;
      long keyB = sought[i + 1] + 1L;
      long keyC = sought[i + 2] + 1L;
      long keyD = sought[i + 3] + 1L;
      int a = -1;
      int b = -1;
      int c = -1;
      int d = -1;
      for (int left = sorted.length + 1, half = left >> 1;
          half > 0;
          left -= half, half = left >> 1) {
        a += half & (int) ((sorted[a + half] - keyA) >> 63);
        b += half & (int) ((sorted[b + half] - keyB) >> 63);
        c += half & (int) ((sorted[c + half] - keyC) >> 63);
        d += half & (int) ((sorted[d + half] - keyD) >> 63);
      }
      counts[i] = a + 1;
      counts[i + 1] = b + 1;
      counts[i + 2] = c + 1;
      counts[i + 3] = d + 1;
    }
  }

  /**
   * Brings the keys into the cache in order, where searches would wait for one line after another.
   * Checking that order keeps the JIT from dropping the reads.
   */
  private static void fetch(long[] sorted, int searches) {
    int falls = 0;
    int end = (int) Math.min(sorted.length, (long) searches * KEYS_PER_CACHE_LINE);
    for (int at = 0; at < end; at += KEYS_PER_CACHE_LINE) {
      falls |= isLess(sorted[at], sorted[0]);
    }
    if (falls != 0) {
      throw new IllegalArgumentException("the keys are not in order");
    }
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
