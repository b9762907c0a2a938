package io.ghist.data;

import io.ghist.support.Internal;

/** The keys from {@code low} to {@code high}, both included. */
@Internal
public record KeyRange(long low, long high) {
  public static final KeyRange EMPTY = new KeyRange(1, 0);

  public boolean isEmpty() {
    return low > high;
  }

  public boolean contains(long key) {
    return low <= key && key <= high;
  }
}
