package io.ghist.index;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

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
    long end = chunk.rowStart(row + 1);
    int code = codeAt(chunk.bins(), seek(chunk.bins(), chunk.rowStart(row), end, feature), end);
    return code < codes.offset(feature + 1) ? codes.bin(feature, code) : codes.unstored(feature);
  }

  @Override
  public void readRow(GHistIndexMatrix.Chunk chunk, long row, int[] target) {
    codes.readEmptyRow(target);
    CodeOwners owners = codes.owners();
    for (long at = chunk.rowStart(row), end = chunk.rowStart(row + 1); at < end; at++) {
      int code = CodeBuffer.get(chunk.bins(), bits, at);
      int feature = owners.featureOf(code);
      target[feature] = codes.bin(feature, code);
    }
  }

  @Override
  public void readColumn(
      GHistIndexMatrix.Chunk chunk, int feature, long row, int count, int[] target, int at) {
    for (int i = 0; i < count; i++) {
      target[at + i] = bin(chunk, row + i, feature);
    }
  }

  @Override
  public Columns columns(GHistIndexMatrix.Chunk chunk, int feature, long row, int count) {
    return new Cursors(chunk, feature, row, count);
  }

  /** Returns a row's first entry that is not of an earlier feature, or its end. */
  private long seek(MemorySegment entries, long start, long end, int feature) {
    int sought = codes.offset(feature);
    long low = start;
    for (long high = end; low < high; ) {
      long middle = (low + high) >>> 1;
      if (CodeBuffer.get(entries, bits, middle) < sought) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns a number beyond all codes at the end of a row. */
  private int codeAt(MemorySegment entries, long at, long end) {
    return at < end ? CodeBuffer.get(entries, bits, at) : Integer.MAX_VALUE;
  }

  /** Each row's next entry, so that no feature but the first takes a search. */
  private final class Cursors implements Columns {
    private final MemorySegment entries;
    private final long[] places;
    private final long[] ends;
    private final int[] waiting;
    private int feature;

    Cursors(GHistIndexMatrix.Chunk chunk, int feature, long row, int count) {
      this.feature = feature;
      entries = chunk.bins();
      places = new long[count];
      ends = new long[count];
      waiting = new int[count];
      for (int i = 0; i < count; i++) {
        ends[i] = chunk.rowStart(row + i + 1);
        places[i] = seek(entries, chunk.rowStart(row + i), ends[i], feature);
        waiting[i] = codeAt(entries, places[i], ends[i]);
      }
    }

    @Override
    public void next(int[] target, int at) {
      Arrays.fill(target, at, at + waiting.length, codes.unstored(feature));
      int limit = codes.offset(feature + 1);
      for (int i = 0; i < waiting.length; i++) {
        if (waiting[i] < limit) {
          target[at + i] = codes.bin(feature, waiting[i]);
          waiting[i] = codeAt(entries, ++places[i], ends[i]);
        }
      }
      feature++;
    }
  }
}
