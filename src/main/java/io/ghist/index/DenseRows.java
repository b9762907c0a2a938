package io.ghist.index;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/**
 * Dense rows as those of a sparse index, which leaves out its missing cells. It looks at a 64-bit
 * word of cells at a time, since most are missing where that layout is the smaller.
 */
final class DenseRows implements SparseWriter.Source {
  private static final int WORDS_PER_COUNT = 1 << 10;

  private final GHistIndexMatrix.Chunk dense;
  private final int partRows;
  private final int bits;
  private final int[] offsets;
  private final int rowBytes;

  /** The top bit of each cell of a word. */
  private final long topBits;

  /** If nothing is missing, a cell with all bits set may be a bin. */
  private final boolean whole;

  DenseRows(GHistIndexMatrix.Chunk dense, int bits, BinnedIndex.Contents wanted, int partRows) {
    this.dense = dense;
    this.partRows = partRows;
    this.bits = bits;
    offsets =
        IntStream.range(0, wanted.features())
            .map(requireNonNull(wanted.storage().codes())::offset)
            .toArray();
    rowBytes = Math.multiplyExact(offsets.length, bits / Byte.SIZE);
    topBits = Long.divideUnsigned(-1, (1L << bits) - 1) << (bits - 1);
    whole = wanted.hits().missingCells() == 0;
  }

  @Override
  public int parts() {
    return Math.toIntExact(Math.ceilDiv(dense.rows(), partRows));
  }

  @Override
  public long firstRow(int part) {
    return Math.min(dense.rows(), (long) part * partRows);
  }

  @Override
  public long count(int part) {
    MemorySegment cells = cellsOf(part);
    if (whole) {
      return cells.byteSize() / (bits / Byte.SIZE);
    }
    long[] words = new long[WORDS_PER_COUNT];
    long count = 0;
    for (long at = 0; at < cells.byteSize(); at += WORDS_PER_COUNT * Long.BYTES) {
      int loaded =
          load(
              cells,
              at,
              (int) Math.min(WORDS_PER_COUNT * Long.BYTES, cells.byteSize() - at),
              words);
      for (int i = 0; i < loaded; i++) {
        count += Long.bitCount(present(words[i]));
      }
    }
    return count;
  }

  @Override
  public void fill(int part, SparseWriter out) {
    MemorySegment cells = cellsOf(part);
    if (whole) {
      fillWhole(cells, out);
      return;
    }
    long[] words = new long[Math.ceilDiv(rowBytes, Long.BYTES)];
    int[] codes = new int[offsets.length];
    for (long at = 0; at < cells.byteSize(); at += rowBytes) {
      var _ = load(cells, at, rowBytes, words);
      out.addRow(codes, 0, encode(words, codes));
    }
  }

  /** Adds rows in which every cell has an entry. */
  private void fillWhole(MemorySegment cells, SparseWriter out) {
    int[] codes = new int[offsets.length];
    for (long row = 0, rows = cells.byteSize() / rowBytes; row < rows; row++) {
      CodeBuffer.gather(cells, bits, row * codes.length, 1, codes.length, codes, 0);
      for (int feature = 0; feature < codes.length; feature++) {
        codes[feature] += offsets[feature];
      }
      out.addRow(codes, 0, codes.length);
    }
  }

  /** Writes the global bins of a row's present cells, and returns their number. */
  private int encode(long[] words, int[] codes) {
    int perWord = Long.SIZE / bits;
    int wordShift = Integer.numberOfTrailingZeros(perWord);
    int cellMask = CodeBuffer.allOnes(bits);
    int count = 0;
    for (int first = 0; first < offsets.length; first += Long.SIZE) {
      int cells = Math.min(Long.SIZE, offsets.length - first);
      long found = 0;
      for (int cell = 0; cell < cells; cell += perWord) {
        found |= Long.compress(present(words[(first + cell) >> wordShift]), topBits) << cell;
      }
      for (found &= -1L >>> -cells; found != 0; found &= found - 1) {
        int feature = first + Long.numberOfTrailingZeros(found);
        codes[count++] =
            offsets[feature]
                + ((int) (words[feature >> wordShift] >>> (feature * bits)) & cellMask);
      }
    }
    return count;
  }

  /** Returns the top bit of each cell that has a clear bit. */
  private long present(long word) {
    long clear = ~word;
    return (((clear & ~topBits) + ~topBits) | clear) & topBits;
  }

  /** Copies bytes to the start of the words, fills the last one up as missing, and counts them. */
  private static int load(MemorySegment cells, long at, int bytes, long[] words) {
    int count = Math.ceilDiv(bytes, Long.BYTES);
    words[count - 1] = -1;
    MemorySegment.copy(cells, at, MemorySegment.ofArray(words), 0, bytes);
    return count;
  }

  private MemorySegment cellsOf(int part) {
    return dense
        .bins()
        .asSlice(firstRow(part) * rowBytes, (firstRow(part + 1) - firstRow(part)) * rowBytes);
  }
}
