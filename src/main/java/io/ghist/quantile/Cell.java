package io.ghist.quantile;

/**
 * A stretch of a feature's sorted values. Positions count weight from the smallest value.
 *
 * @param start the weight of all smaller values
 * @param end that, plus the weight of this cell
 * @param single whether the cell is known to hold one value only
 * @param key that value's key, if it does
 */
record Cell(long start, long end, boolean single, long key) {
  long weight() {
    return end - start;
  }
}
