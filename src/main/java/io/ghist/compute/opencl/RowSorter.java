package io.ghist.compute.opencl;

import io.ghist.compute.opencl.DeviceSort.LongMethod;
import io.ghist.compute.opencl.DeviceSort.Records;
import io.ghist.compute.opencl.DeviceSort.ShortMethod;
import org.jspecify.annotations.Nullable;

/**
 * Sorts rows, each by the method for its length. Buckets are rows too, so the bucket sort deals
 * long rows out and starts over. Long rows move back and forth between the result and a spare list.
 */
final class RowSorter implements AutoCloseable {
  private final SortKernels kernels;
  private final SortTuning tuning;
  private final Records result;
  private final Temporaries spareMemory;
  private @Nullable Records spare;

  RowSorter(SortKernels kernels, SortTuning tuning, Records result) {
    this.kernels = kernels;
    this.tuning = tuning;
    this.result = result;
    spareMemory = new Temporaries(kernels.context());
  }

  /** Returns the spare list, which is allocated on first use. */
  Records spare() {
    if (spare == null) {
      spare = spareMemory.like(result);
    }
    return spare;
  }

  /** Sorts the result as a single row. */
  void sortList() {
    int count = result.count();
    try (Temporaries memory = new Temporaries(kernels.context())) {
      ClBuffer whole = memory.range(0, count);
      if (count > kernels.tile()) {
        sort(RowClasses.Bounds.ofRanges(whole, 1), result);
      } else if (count > 1) {
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(count - 1);
        sortShort(new RowClasses.Batch(whole, 0, 1, bits), result);
      }
    }
  }

  /** Sorts rows that lie in the result or in the spare list into the result. */
  void sort(RowClasses.Bounds rows, Records from) {
    // A short row outside the result has to move anyway. Long rows are checked by their survey.
    int checkedLength = from.equals(result) ? kernels.tile() : 0;
    int tileBits = kernels.tileBits();
    try (Temporaries memory = new Temporaries(kernels.context())) {
      RowClasses classes = new RowClasses(kernels, memory, rows, from, checkedLength);
      for (int bits = 0; bits <= tileBits; bits++) {
        sortShort(classes.batch(bits, bits + 1), from);
      }
      // Neighbouring classes that share a method share its launches too.
      int first = tileBits + 1;
      for (int end = first + 1; end <= RowClasses.CLASSES; end++) {
        if (end == RowClasses.CLASSES || longMethod(end) != longMethod(first)) {
          sortLong(longMethod(first), classes.batch(first, end), classes.tiles(first, end), from);
          first = end;
        }
      }
    }
  }

  @Override
  public void close() {
    spareMemory.close();
  }

  private void sortShort(RowClasses.Batch rows, Records from) {
    if (rows.count() > 0) {
      ShortRows.sort(kernels, tuning.forShortRows(from, 1 << rows.bits()), rows, from, result);
    }
  }

  private LongMethod longMethod(int lengthBits) {
    return tuning.forLongRows(1 << (lengthBits - kernels.tileBits()));
  }

  private void sortLong(LongMethod method, RowClasses.Batch batch, int tiles, Records from) {
    if (batch.count() == 0) {
      return;
    }
    try (Temporaries memory = new Temporaries(kernels.context());
        Temporaries bucketMemory = new Temporaries(kernels.context())) {
      LongRows rows = new LongRows(kernels, memory, batch, tiles, from, result);
      if (method == LongMethod.MERGE) {
        mergeTiles(rows, batch.bits(), from);
        return;
      }
      Records to = other(from);
      boolean adaptive = method == LongMethod.ADAPTIVE_BUCKETS;
      RowClasses.Bounds buckets = rows.deal(from, to, adaptive, bucketMemory);
      // The pool keeps only so many buffers, so the next round should take these again.
      memory.release();
      sort(buckets, to);
    }
  }

  private void mergeTiles(LongRows rows, int longestBits, Records from) {
    // The tiles start in the list from which the last pass leads to the result.
    Records sorted = (longestBits - kernels.tileBits()) % 2 == 0 ? result : spare();
    ShortMethod method = tuning.forTilesOfLongRows(from, kernels.tile());
    ShortRows.sort(kernels, method, rows.tiles(), from, sorted);
    for (int bits = kernels.tileBits(); bits < longestBits; bits++) {
      rows.merge(sorted, other(sorted), 1 << bits);
      sorted = other(sorted);
    }
  }

  private Records other(Records list) {
    return list.equals(result) ? spare() : result;
  }
}
