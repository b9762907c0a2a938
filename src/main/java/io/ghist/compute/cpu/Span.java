package io.ghist.compute.cpu;

import io.ghist.data.HostColumn;
import io.ghist.data.KeyRange;
import org.jspecify.annotations.Nullable;

/**
 * Where one feature's entries lie: the rows {@code from} up to {@code to} of a column.
 *
 * @param weights the weight at each of the column's rows, or null if every entry counts once
 */
record Span(HostColumn column, KeyRange missing, @Nullable HostColumn weights, long from, long to) {
  long length() {
    return to - from;
  }

  /** Returns the same entries without their weights, as binning takes rows of any weight. */
  Span unweighted() {
    return new Span(column, missing, null, from, to);
  }
}
