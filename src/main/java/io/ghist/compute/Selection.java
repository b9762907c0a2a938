package io.ghist.compute;

/** A feature's sorted keys as cells: some values are known, and between them lie gaps. */
public final class Selection {
  private final long[] keys;
  private final long[] sizes;
  private final boolean[] known;
  private int cells;
  private long covered;

  /** Makes room for so many values. */
  public Selection(int values) {
    keys = new long[2 * values + 1];
    sizes = new long[keys.length];
    known = new boolean[keys.length];
  }

  /** Adds the value that has the ranks from {@code start} up to {@code end}, unless it is there. */
  public void add(long key, long start, long end) {
    if (start >= covered && start < end) {
      skipTo(start);
      keys[cells] = key;
      known[cells] = true;
      sizes[cells++] = end - start;
      covered = end;
    }
  }

  /** Adds a gap up to a rank. The last call takes the number of all keys. */
  public void skipTo(long rank) {
    if (rank > covered) {
      sizes[cells++] = rank - covered;
      covered = rank;
    }
  }

  public int cells() {
    return cells;
  }

  /** Returns the number of keys in each cell. */
  public long[] sizes() {
    return sizes;
  }

  public boolean isKnown(int cell) {
    return known[cell];
  }

  /** Returns the key of a cell that is known. */
  public long key(int cell) {
    return keys[cell];
  }
}
