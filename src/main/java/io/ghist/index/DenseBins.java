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
    int[] codes = new int[cuts.features().size()];
    for (int f = 0; f < codes.length; f++) {
      codes[f] = cuts.feature(f).bins() == 1L << bits ? -1 : CodeBuffer.allOnes(bits);
    }
    return codes;
  }

  @Override
  public boolean fits(GHistIndexMatrix.Chunk chunk) {
    return chunk.bins().byteSize() == chunk.rows() * rowBytes;
  }

  @Override
  public int bin(GHistIndexMatrix.Chunk chunk, long row, int feature) {
    int code = CodeBuffer.get(chunk.bins(), bits, row * missingCodes.length + feature);
    return toBin(code, missingCodes[feature]);
  }

  @Override
  public void readRow(GHistIndexMatrix.Chunk chunk, long row, int[] target) {
    int[] missing = missingCodes;
    CodeBuffer.gather(chunk.bins(), bits, row * missing.length, 1, missing.length, target, 0);
    for (int feature = 0; feature < missing.length; feature++) {
      target[feature] = toBin(target[feature], missing[feature]);
    }
  }

  @Override
  public void readColumn(
      GHistIndexMatrix.Chunk chunk, int feature, long row, int count, int[] target, int at) {
    int features = missingCodes.length;
    CodeBuffer.gather(chunk.bins(), bits, row * features + feature, features, count, target, at);
    int missing = missingCodes[feature];
    for (int i = at; i < at + count; i++) {
      target[i] = toBin(target[i], missing);
    }
  }

  @Override
  public Columns columns(GHistIndexMatrix.Chunk chunk, int first, long row, int count) {
    return new Columns() {
      private int feature = first;

      @Override
      public void next(int[] target, int at) {
        readColumn(chunk, feature++, row, count, target, at);
      }
    };
  }

  /** Has no branch, since missing cells come at random. */
  private static int toBin(int code, int missingCode) {
    int difference = code ^ missingCode;
    return code | (~(difference | -difference) >> 31);
  }
}
