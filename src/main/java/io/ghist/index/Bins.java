package io.ghist.index;

import java.lang.foreign.Arena;

/** Reads local bins from the chunks of one layout. Rows count from the chunk's first. */
sealed interface Bins permits DenseBins, SparseBins {
  /** Returns the rows of every chunk but the last, a power of two. */
  long chunkRows();

  /** Returns whether a chunk's memory has the size that its rows call for. */
  boolean fits(GHistIndexMatrix.Chunk chunk);

  /** Returns some rows of a block as a chunk. */
  GHistIndexMatrix.Chunk slice(RawBins all, long firstRow, long rows, Arena arena);

  int bin(GHistIndexMatrix.Chunk chunk, long row, int feature);

  void readRow(GHistIndexMatrix.Chunk chunk, long row, int[] target);

  static Bins of(HistogramCuts cuts, Storage storage) {
    SparseCodes codes = storage.codes();
    return codes == null
        ? new DenseBins(cuts, storage.bits())
        : new SparseBins(codes, storage.bits());
  }
}
