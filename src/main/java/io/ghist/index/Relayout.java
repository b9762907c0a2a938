package io.ghist.index;

import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Rewrites bins in the other layout. */
@Internal
public final class Relayout {
  private static final int CELLS_PER_PART = 1 << 20;

  private Relayout() {}

  /** Returns the rows of an index as the chunks of {@code wanted}, which has the other layout. */
  public static List<GHistIndexMatrix.Chunk> convert(
      GHistIndexMatrix index, BinnedIndex.Contents wanted, Arena arena, Job job) {
    if (index.layout() == Layout.SPARSE) {
      return toDense(index, wanted.storage(), arena, job).chunks(wanted, arena);
    }
    return index.chunks().stream()
        .flatMap(chunk -> toSparse(chunk, index.bits(), wanted, arena, job).stream())
        .toList();
  }

  /** Returns some dense rows of {@code bits} bits as chunks of an index in the sparse layout. */
  public static List<GHistIndexMatrix.Chunk> toSparse(
      GHistIndexMatrix.Chunk dense, int bits, BinnedIndex.Contents wanted, Arena arena, Job job) {
    DenseRows source = new DenseRows(dense, bits, wanted, partRows(wanted.features()));
    RawBins bins = SparseWriter.write(source, wanted.storage().bits(), arena, job);
    return Chunks.split(
        new GHistIndexMatrix.Chunk(dense.firstRow(), dense.rows(), bins.bins(), bins.rowPointers()),
        wanted,
        arena);
  }

  private static RawBins toDense(GHistIndexMatrix index, Storage wanted, Arena arena, Job job) {
    long rows = index.rows();
    int features = index.features();
    int partRows = partRows(features);
    MemorySegment bins = NativeMemory.allocate(arena, rows * features * wanted.binBytes());
    job.forEach(
        Math.toIntExact(Math.ceilDiv(rows, partRows)),
        part -> {
          CodeBuffer buffer = new CodeBuffer(wanted.bits());
          int[] cells = new int[features];
          long from = (long) part * partRows;
          for (long row = from; row < Math.min(rows, from + partRows); row++) {
            index.readRow(row, cells);
            buffer.write(cells, features, bins, row * features);
          }
        });
    return new RawBins(bins, null);
  }

  private static int partRows(int features) {
    return Math.max(1, CELLS_PER_PART / features);
  }
}
