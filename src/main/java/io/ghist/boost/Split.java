package io.ghist.boost;

import io.ghist.index.GHistIndexMatrix;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The question at a node of a tree.
 *
 * @param lastLeftBin for a numeric feature, the last of the bins that go left
 * @param leftBins for a categorical feature, the bins that go left; null for a numeric one
 * @param gain how much the split lowered the loss of the rows that it was found on, times two
 */
record Split(
    int feature, int lastLeftBin, @Nullable BitSet leftBins, boolean missingLeft, double gain) {
  boolean goesLeft(int bin) {
    if (bin == GHistIndexMatrix.MISSING) {
      return missingLeft;
    }
    return leftBins == null ? bin <= lastLeftBin : leftBins.get(bin);
  }
}
