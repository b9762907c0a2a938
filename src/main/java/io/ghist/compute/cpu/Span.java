package io.ghist.compute.cpu;

import io.ghist.data.HostColumn;
import io.ghist.data.KeyRange;
import org.jspecify.annotations.Nullable;

/**
 * Where one feature's entries lie: the rows {@code from} up to {@code to} of a column.
 *
 * @param weights the weight at each of the column's rows, or null if every entry counts once
 * @param watched whether blocks of it get a fingerprint
 */
record Span(
    HostColumn column,
    KeyRange missing,
    @Nullable HostColumn weights,
    long from,
    long to,
    boolean watched) {
  long length() {
    return to - from;
  }

  /** Returns the same entries without their weights, as binning takes rows of any weight. */
  Span unweighted() {
    return new Span(column, missing, null, from, to, watched);
  }

  /** Returns the same entries, for a pass that no other is compared with. */
  Span unwatched() {
    return new Span(column, missing, weights, from, to, /* watched= */ false);
  }
}
