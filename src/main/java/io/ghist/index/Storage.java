package io.ghist.index;

import io.ghist.support.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The form that an index's bins take.
 *
 * @param bits the width of a stored bin: 8, 16 or 32
 * @param codes what the entries of a sparse index mean; null for a dense one
 */
@Internal
public record Storage(int bits, @Nullable SparseCodes codes) {
  /** Returns the narrowest width that has this many codes. */
  public static int bitsFor(long codes) {
    return codes <= 1 << 8 ? 8 : codes <= 1 << 16 ? 16 : 32;
  }

  public Layout layout() {
    return codes == null ? Layout.DENSE : Layout.SPARSE;
  }

  public int binBytes() {
    return bits / Byte.SIZE;
  }

  /** Returns the size of the bins and row pointers of an index of these counts. */
  public long bytes(long rows, HitCounts hits) {
    return codes == null
        ? rows * hits.bins().length * binBytes()
        : codes.entries(rows, hits) * binBytes() + (rows + 1) * Long.BYTES;
  }
}
