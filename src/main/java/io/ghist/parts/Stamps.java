package io.ghist.parts;

import io.ghist.support.GHistException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;

/** The {@link Stamp} that each part had when it was first read. */
public final class Stamps implements Serializable {
  private static final long serialVersionUID = 1;

  private final long[] starts;
  private final long[] hashes;

  Stamps(Collection<Stamp> inOrder) {
    starts = new long[inOrder.size() + 1];
    hashes = new long[inOrder.size()];
    int part = 0;
    for (Stamp stamp : inOrder) {
      hashes[part++] = stamp.hash();
      starts[part] = stamp.rows();
    }
    Arrays.parallelPrefix(starts, Long::sum);
  }

  static GHistException changed(String what) {
    return new GHistException(
        what
            + " changed between two passes over the data; make the input deterministic, or checkpoint it first");
  }

  /** Returns the rows of all parts. */
  public long rows() {
    return starts[hashes.length];
  }

  /** Returns the rows of all parts before one. */
  public long firstRow(int part) {
    return starts[part];
  }

  Stamp of(int part) {
    return new Stamp(starts[part + 1] - starts[part], hashes[part]);
  }
}
