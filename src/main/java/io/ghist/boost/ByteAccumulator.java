package io.ghist.boost;

import io.ghist.index.GHistIndexMatrix;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Adds rows of one byte per cell, with one addition per cell. Gradient and hessian share a 64-bit
 * counter, which is emptied into the full sums before either half can overflow.
 *
 * <p>It takes eight features of a block of rows at a time, so that their counters stay in the first
 * cache, and fetches their cells in a loop of its own, where many cache misses overlap.
 */
final class ByteAccumulator {
  private static final int LANES = Long.BYTES;
  private static final int CODES = 1 << Byte.SIZE;

  /** The words of a row that are fetched together. */
  private static final int WORDS = 4;

  private static final int BLOCK = 1 << 11;

  private final IndexRows index;
  private final long[][] counters;
  private final long[] pairs = new long[BLOCK];
  private final long[][] words = new long[WORDS][BLOCK];

  /** At least the magnitude of either half of any counter. */
  private long load;

  private long total;

  ByteAccumulator(IndexRows index) {
    this.index = index;
    counters = new long[Math.ceilDiv(index.features(), LANES)][LANES * CODES];
  }

  /**
   * Adds some rows to sums that no other thread uses, which lack some of them until {@link #flush}.
   */
  void add(long[] packed, int[] rows, Range range, long[] sums) {
    index.forEachRun(
        rows,
        range,
        (chunk, from, to) -> {
          for (int at = from, wanted, count; at < to; at += count) {
            wanted = Math.min(BLOCK, to - at);
            count = takePairs(packed, rows, at, wanted);
            for (int group = 0; group < counters.length; group++) {
              if (group % WORDS == 0) {
                takeWords(chunk, group, rows, at, count);
              }
              if (index.features() - group * LANES > LANES / 2) {
                countAll(counters[group], words[group % WORDS], pairs, count);
              } else {
                countHalf(counters[group], words[group % WORDS], pairs, count);
              }
            }
            if (count < wanted) {
              flush(sums);
            }
          }
        });
  }

  /** Fetches the pairs of some rows, and returns for how many of them the counters have room. */
  private int takePairs(long[] packed, int[] rows, int from, int wanted) {
    long[] pairs = this.pairs;
    for (int i = 0; i < wanted; i++) {
      pairs[i] = packed[rows[from + i]];
    }
    for (int count = wanted; ; count /= 2) {
      long more = 0;
      long sum = 0;
      for (int i = 0; i < count; i++) {
        long pair = pairs[i];
        // The complement of a negative gradient is one short of its magnitude.
        more += 1 + ((pair ^ (pair >> 63)) >>> Integer.SIZE | Gradients.hessianOf(pair));
        sum += pair;
      }
      if (load + more <= Integer.MAX_VALUE) {
        load += more;
        total += sum;
        return count;
      }
    }
  }

  /** A word may reach into the next row, whose cells go to counters that are never read. */
  private void takeWords(GHistIndexMatrix.Chunk chunk, int group, int[] rows, int from, int count) {
    // A chunk has at most 1 GiB, and a buffer's 32-bit checks cost less than a segment's.
    ByteBuffer cells = chunk.bins().asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    int stride = index.features();
    int firstRow = (int) chunk.firstRow();
    int last = cells.limit() - WORDS * Long.BYTES;
    long[] first = words[0];
    long[] second = words[1];
    long[] third = words[2];
    long[] fourth = words[3];
    int i = 0;
    for (; i < count; i++) {
      int at = (rows[from + i] - firstRow) * stride + group * LANES;
      if (at > last) {
        break;
      }
      long a = cells.getLong(at);
      long b = cells.getLong(at + Long.BYTES);
      long c = cells.getLong(at + 2 * Long.BYTES);
      long d = cells.getLong(at + 3 * Long.BYTES);
      first[i] = a;
      second[i] = b;
      third[i] = c;
      fourth[i] = d;
    }
    for (; i < count; i++) {
      takeWordsNearTheEnd(
          chunk.bins().asSlice((long) (rows[from + i] - firstRow) * stride + (long) group * LANES),
          i);
    }
  }

  private void takeWordsNearTheEnd(MemorySegment rest, int place) {
    long[] padded = new long[WORDS];
    MemorySegment.copy(
        rest, 0, MemorySegment.ofArray(padded), 0, Math.min(rest.byteSize(), WORDS * Long.BYTES));
    for (int word = 0; word < WORDS; word++) {
      words[word][place] = padded[word];
    }
  }

  private static void countAll(long[] counters, long[] words, long[] pairs, int count) {
    for (int i = 0; i < count; i++) {
      long word = words[i];
      countFour(counters, 0, (int) word, pairs[i]);
      countFour(counters, 4 * CODES, (int) (word >>> Integer.SIZE), pairs[i]);
    }
  }

  private static void countHalf(long[] counters, long[] words, long[] pairs, int count) {
    for (int i = 0; i < count; i++) {
      countFour(counters, 0, (int) words[i], pairs[i]);
    }
  }

  private static void countFour(long[] counters, int first, int cells, long pair) {
    counters[first + (cells & 0xFF)] += pair;
    counters[first + CODES + (cells >>> 8 & 0xFF)] += pair;
    counters[first + 2 * CODES + (cells >>> 16 & 0xFF)] += pair;
    counters[first + 3 * CODES + (cells >>> 24)] += pair;
  }

  /** The code of a missing cell lies past its feature's bins, and so is left out. */
  void flush(long[] sums) {
    for (int f = 0; f < index.features(); f++) {
      unpack(counters[f / LANES], f % LANES * CODES, index.bins(f), sums, 2 * index.offsets[f]);
    }
    sums[sums.length - 2] += Gradients.gradientOf(total);
    sums[sums.length - 1] += Gradients.hessianOf(total);
    load = 0;
    total = 0;
  }

  private static void unpack(long[] counters, int first, int bins, long[] sums, int at) {
    for (int bin = 0; bin < bins; bin++) {
      long pair = counters[first + bin];
      sums[at + 2 * bin] += Gradients.gradientOf(pair);
      sums[at + 2 * bin + 1] += Gradients.hessianOf(pair);
    }
    Arrays.fill(counters, first, first + bins, 0);
  }
}
