package io.ghist.index;

/** Reads local bins from the chunks of one layout. Rows count from the chunk's first. */
sealed interface Bins permits DenseBins, SparseBins {

  /** Returns whether a chunk's memory has the size that its rows call for. */
  boolean fits(GHistIndexMatrix.Chunk chunk);

  int bin(GHistIndexMatrix.Chunk chunk, long row, int feature);

  void readRow(GHistIndexMatrix.Chunk chunk, long row, int[] target);

  /** Reads one feature after another of some rows. */
  interface Columns {
    /** Writes the next feature's bins from place {@code at} on. */
    void next(int[] target, int at);
  }

  /** Writes a feature's bins in {@code count} rows from place {@code at} on. */
  void readColumn(
      GHistIndexMatrix.Chunk chunk, int feature, long row, int count, int[] target, int at);

  /** Starts at {@code feature} in {@code count} rows. */
  Columns columns(GHistIndexMatrix.Chunk chunk, int feature, long row, int count);

  static Bins of(HistogramCuts cuts, Storage storage) {
    SparseCodes codes = storage.codes();
    return codes == null
        ? new DenseBins(cuts, storage.bits())
        : new SparseBins(codes, storage.bits());
  }
}
