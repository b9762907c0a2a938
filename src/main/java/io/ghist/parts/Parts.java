package io.ghist.parts;

import java.io.Serializable;

/** A table in parts, which can be read again and again. */
public interface Parts {
  /** What to find in one part. It runs where the part lies, and perhaps more than once. */
  interface Pass<T> extends Serializable {
    T read(Part part);
  }

  /** Returns how many bytes of blocks are quicker to fetch from each part than to ask about. */
  long fetchableBytes();

  /**
   * Runs a pass on every part, and adds up one result for each, in any order.
   *
   * @param bytesEach about the most that a result can take, which decides where to add them
   */
  <T extends Sum<T>> T sum(Pass<T> pass, long bytesEach);
}
