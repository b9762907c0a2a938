package io.ghist.compute.cpu;

import io.ghist.compute.KeyLists;

/**
 * One thread's keys on their way to lists that others append to as well. The threads take turns
 * only to claim places, and seldom.
 */
final class Gatherer {
  private static final int ROOM = 2 * KeyBlock.ROWS;
  private static final ThreadLocal<Gatherer> PER_THREAD = ThreadLocal.withInitial(Gatherer::new);

  /** Each key's list, and then its place. */
  private final int[] targets = new int[ROOM];

  private final long[] keys = new long[ROOM];
  private final long[] weights = new long[ROOM];
  private int size;

  private Gatherer() {}

  /** Returns this thread's, empty. The caller may use it until it next waits for other tasks. */
  static Gatherer get() {
    Gatherer own = PER_THREAD.get();
    own.size = 0;
    return own;
  }

  void add(int list, long key, long weight) {
    targets[size] = list;
    keys[size] = key;
    weights[size++] = weight;
  }

  /** Makes sure that all rows of a block can be added. */
  void makeRoom(KeyLists lists) {
    if (size > ROOM - KeyBlock.ROWS) {
      flush(lists);
    }
  }

  void flush(KeyLists lists) {
    synchronized (lists) {
      for (int i = 0; i < size; i++) {
        targets[i] = lists.claim(targets[i]);
      }
    }
    for (int i = 0; i < size; i++) {
      lists.put(targets[i], keys[i], weights[i]);
    }
    size = 0;
  }
}
