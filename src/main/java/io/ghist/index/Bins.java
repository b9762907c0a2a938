package io.ghist.index;

/** Reads local bins from the chunks of one layout. Rows count from the chunk's first. */
sealed interface Bins permits DenseBins, SparseBins {

  /** Returns whether a chunk's memory has the size that its rows call for. */
  boolean fits(GHistIndexMatrix.Chunk chunk);

  int bin(GHistIndexMatrix.Chunk chunk, long row, int feature);

  void readRow(GHistIndexMatrix.Chunk chunk, long row, int[] target);

  static Bins of(HistogramCuts cuts, Storage storage) {
    SparseCodes codes = storage.codes();
    return codes == null
        ? new DenseBins(cuts, storage.bits())
        : new SparseBins(codes, storage.bits());
  }
}
