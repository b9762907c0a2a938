package io.ghist.compute;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.util.Objects.requireNonNull;

import io.ghist.data.SparseMatrix;
import io.ghist.support.GHistException;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/**
 * The row or column indices of a matrix, for passes that count on finding the same ones each time.
 * The first pass over a part must check their range.
 */
public final class WatchedIndices {
  /** One pass over a part, which reads each of its entries once. */
  public final class Pass {
    private long fingerprint;

    private Pass() {}

    /** Copies the indices of {@code count} entries to the start of {@code target}. */
    public void read(long entry, int count, int[] target) {
      MemorySegment.copy(indices, JAVA_INT_UNALIGNED, entry * Integer.BYTES, target, 0, count);
      fingerprint += Fingerprint.of(target, count, entry);
    }
  }

  private final SparseMatrix matrix;
  private final MemorySegment indices;
  private final ChangeCheck check;

  /** Takes one int32 per entry. */
  public WatchedIndices(SparseMatrix matrix, MemorySegment indices, int parts) {
    this.matrix = matrix;
    this.indices = indices;
    check = ChangeCheck.ofParts(matrix, parts);
  }

  /** Runs a pass over a part, and throws if an earlier one saw other indices. */
  public void inPass(int part, Consumer<Pass> reader) {
    Pass pass = new Pass();
    try {
      reader.accept(pass);
    } catch (IndexOutOfBoundsException e) {
      // The first pass made room for the indices that it saw, so only others can overrun it.
      if (!check.hasSeen(part)) {
        throw e;
      }
      throw new GHistException(requireNonNull(ChangeCheck.changed(matrix).getMessage()), e);
    }
    check.report(part, pass.fingerprint);
  }

  /** Returns whether the first {@code size} indices are at least 0 and below {@code limit}. */
  public static boolean areBelow(int[] indices, int size, int limit) {
    int outside = 0;
    for (int i = 0; i < size; i++) {
      outside |= indices[i] | (limit - 1 - indices[i]);
    }
    return outside >= 0;
  }
}
