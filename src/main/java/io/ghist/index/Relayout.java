package io.ghist.index;

import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/** Rewrites the bins of an index in the other layout. */
@Internal
public final class Relayout {
  private static final int CELLS_PER_BLOCK = 1 << 12;
  private static final int CELLS_PER_PART = 1 << 18;

  private final GHistIndexMatrix index;
  private final Job job;
  private final int features;
  private final int blockRows;

  /** A power of two, so that no part lies in two chunks. */
  private final int partRows;

  private Relayout(GHistIndexMatrix index, Job job) {
    this.index = index;
    this.job = job;
    features = index.features();
    blockRows = Math.max(1, CELLS_PER_BLOCK / features);
    partRows = Integer.highestOneBit(Math.max(1, CELLS_PER_PART / features));
  }

  /** Returns the bins in the storage {@code wanted}, whose layout is not the index's. */
  public static RawBins convert(GHistIndexMatrix index, Storage wanted, Arena arena, Job job) {
    Relayout relayout = new Relayout(index, job);
    SparseCodes codes = wanted.codes();
    return codes == null
        ? relayout.toDense(wanted, arena)
        : SparseWriter.write(relayout.new DenseRows(codes), wanted.bits(), arena, job);
  }

  private int partCount() {
    return Math.toIntExact(Math.ceilDiv(index.rows(), partRows));
  }

  private long start(int part) {
    return Math.min(index.rows(), (long) part * partRows);
  }

  private RawBins toDense(Storage wanted, Arena arena) {
    MemorySegment bins = NativeMemory.allocate(arena, index.rows() * features * wanted.binBytes());
    job.forEach(
        partCount(),
        part -> {
          CodeBuffer buffer = new CodeBuffer(wanted.bits());
          int[] cells = new int[features];
          for (long row = start(part), end = start(part + 1); row < end; row++) {
            index.readRow(row, cells);
            buffer.write(cells, features, bins, row * features);
          }
        });
    return new RawBins(bins, null);
  }

  /** A dense index as the rows of a sparse one, which leaves out its missing cells. */
  private final class DenseRows implements SparseWriter.Source {
    /** For each cell of a block, its feature's first global bin and missing code. */
    private final int[] offsets = new int[blockRows * features];

    private final int[] missingCodes = new int[offsets.length];

    DenseRows(SparseCodes codes) {
      int[] missing = DenseBins.missingCodes(index.cuts(), index.bits());
      Arrays.setAll(offsets, cell -> codes.offset(cell % features));
      Arrays.setAll(missingCodes, cell -> missing[cell % features]);
    }

    @Override
    public int parts() {
      return partCount();
    }

    @Override
    public long firstRow(int part) {
      return start(part);
    }

    @Override
    public long count(int part) {
      long[] count = {0};
      forEachBlock(part, (codes, cells) -> count[0] += countStored(codes, cells));
      return count[0];
    }

    @Override
    public void fill(int part, SparseWriter out) {
      forEachBlock(
          part,
          (codes, cells) -> {
            for (int from = 0; from < cells; from += features) {
              out.addRow(codes, from, from + features);
            }
          });
    }

    private void forEachBlock(int part, ObjIntConsumer<int[]> reader) {
      GHistIndexMatrix.Chunk chunk = index.chunkOf(start(part));
      CodeBuffer buffer = new CodeBuffer(index.bits());
      int[] codes = new int[offsets.length];
      for (long row = start(part), end = start(part + 1); row < end; row += blockRows) {
        int cells = (int) Math.min(blockRows, end - row) * features;
        buffer.read(chunk.bins(), (row - chunk.firstRow()) * features, cells, codes);
        encode(codes, cells, offsets, missingCodes);
        reader.accept(codes, cells);
      }
    }
  }

  private static void encode(int[] codes, int cells, int[] offsets, int[] missingCodes) {
    for (int i = 0; i < cells; i++) {
      int difference = codes[i] ^ missingCodes[i];
      codes[i] = (codes[i] + offsets[i]) | (~(difference | -difference) >> 31);
    }
  }

  private static int countStored(int[] codes, int cells) {
    int count = 0;
    for (int i = 0; i < cells; i++) {
      count += ~codes[i] >>> 31;
    }
    return count;
  }
}
