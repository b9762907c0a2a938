package io.ghist.index;

import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Rewrites the bins of an index in the other layout. */
@Internal
public final class Relayout {
  private static final int CELLS_PER_PART = 1 << 20;

  private Relayout() {}

  /** Returns the bins in the storage {@code wanted}, whose layout is not the index's. */
  public static RawBins convert(GHistIndexMatrix index, Storage wanted, Arena arena, Job job) {
    int partRows = Integer.highestOneBit(Math.max(1, CELLS_PER_PART / index.features()));
    SparseCodes codes = wanted.codes();
    return codes == null
        ? toDense(index, wanted, partRows, arena, job)
        : SparseWriter.write(new DenseRows(index, codes, partRows), wanted.bits(), arena, job);
  }

  private static RawBins toDense(
      GHistIndexMatrix index, Storage wanted, int partRows, Arena arena, Job job) {
    int features = index.features();
    MemorySegment bins = NativeMemory.allocate(arena, index.rows() * features * wanted.binBytes());
    job.forEach(
        Math.toIntExact(Math.ceilDiv(index.rows(), partRows)),
        part -> {
          CodeBuffer buffer = new CodeBuffer(wanted.bits());
          int[] cells = new int[features];
          long first = (long) part * partRows;
          for (long row = first; row < Math.min(index.rows(), first + partRows); row++) {
            index.readRow(row, cells);
            buffer.write(cells, features, bins, row * features);
          }
        });
    return new RawBins(bins, null);
  }
}
