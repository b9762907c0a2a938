package io.ghist.index;

/** Reads {@link Layout#DENSE}. */
final class DenseBins implements Bins {

  private final int bits;
  private final int[] missingCodes;
  private final long rowBytes;

  DenseBins(HistogramCuts cuts, int bits) {
    this.bits = bits;
    missingCodes = missingCodes(cuts, bits);
    rowBytes = (long) missingCodes.length * (bits / Byte.SIZE);
  }

  /** Returns for each feature the code with all bits set, or -1 if that is one of its bins. */
  private static int[] missingCodes(HistogramCuts cuts, int bits) {
    return cuts.features().stream()
        .mapToInt(feature -> feature.bins() == 1L << bits ? -1 : CodeBuffer.allOnes(bits))
        .toArray();
  }

  @Override
  public boolean fits(GHistIndexMatrix.Chunk chunk) {
    return chunk.bins().byteSize() == chunk.rows() * rowBytes;
  }

  @Override
  public int bin(GHistIndexMatrix.Chunk chunk, long row, int feature) {
    int code = CodeBuffer.get(chunk.bins(), bits, row * missingCodes.length + feature);
    return code == missingCodes[feature] ? GHistIndexMatrix.MISSING : code;
  }

  @Override
  public void readRow(GHistIndexMatrix.Chunk chunk, long row, int[] target) {
    for (int feature = 0; feature < missingCodes.length; feature++) {
      target[feature] = bin(chunk, row, feature);
    }
  }
}
