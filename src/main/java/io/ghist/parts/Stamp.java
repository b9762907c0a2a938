package io.ghist.parts;

import java.io.Serializable;

/**
 * Tells whether some rows are the same as before. Their order does not count, as it moves no cut
 * and a shuffle does not keep it.
 *
 * @param hash the sum of the rows' hashes
 */
public record Stamp(long rows, long hash) implements Serializable {
  static final Stamp EMPTY = new Stamp(0, 0);

  Stamp plus(Stamp other) {
    return new Stamp(rows + other.rows, hash + other.hash);
  }
}
