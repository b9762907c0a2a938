package io.ghist.index;

import java.lang.foreign.MemorySegment;

/** Reads {@link Layout#SPARSE}. */
final class SparseBins implements Bins {

  private final SparseCodes codes;
  private final int bits;

  SparseBins(SparseCodes codes, int bits) {
    this.codes = codes;
    this.bits = bits;
  }

  @Override
  public boolean fits(GHistIndexMatrix.Chunk chunk) {
    MemorySegment pointers = chunk.rowPointers();
    return pointers != null
        && pointers.byteSize() == (chunk.rows() + 1) * Long.BYTES
        && chunk.rowStart(0) == 0
        && chunk.rowStart(chunk.rows()) * (bits / Byte.SIZE) == chunk.bins().byteSize();
  }

  @Override
  public int bin(GHistIndexMatrix.Chunk chunk, long row, int feature) {
    long low = chunk.rowStart(row);
    long high = chunk.rowStart(row + 1);
    while (low < high) {
      long middle = (low + high) >>> 1;
      int code = CodeBuffer.get(chunk.bins(), bits, middle);
      if (code < codes.offset(feature)) {
        low = middle + 1;
      } else if (code >= codes.offset(feature + 1)) {
        high = middle;
      } else {
        return codes.bin(feature, code);
      }
    }
    return codes.unstored(feature);
  }

  @Override
  public void readRow(GHistIndexMatrix.Chunk chunk, long row, int[] target) {
    codes.readEmptyRow(target);
    // Writing the empty row has cost as much as walking all features will.
    int feature = 0;
    for (long at = chunk.rowStart(row), end = chunk.rowStart(row + 1); at < end; at++) {
      int code = CodeBuffer.get(chunk.bins(), bits, at);
      while (code >= codes.offset(feature + 1)) {
        feature++;
      }
      target[feature] = codes.bin(feature, code);
    }
  }
}
