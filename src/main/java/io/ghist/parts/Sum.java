package io.ghist.parts;

import java.io.Serializable;

/** What a pass finds in some rows. */
public interface Sum<T> extends Serializable {
  /** Returns the result for the rows of both, which it may build in either. */
  T plus(T other);
}
