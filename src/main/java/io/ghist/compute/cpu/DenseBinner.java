package io.ghist.compute.cpu;

import io.ghist.compute.Binning;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Bins columns into rows. A task takes some rows of the features that fill one cache line of the
 * result. It packs neighbouring features into 32-bit words while they are still columns, which
 * leaves a quarter of the scattered stores that turning them into rows would take.
 */
final class DenseBinner {
  private static final int GROUP_WORDS = 16;

  /** The rows that one feature bins before the next takes its turn, and evicts its table. */
  private static final int STRIP_BLOCKS = 2;

  private static final long STRIP_ROWS = (long) STRIP_BLOCKS * KeyBlock.ROWS;

  /** The rows whose cache lines stay in the first level while each word is stored to them. */
  private static final int STORE_ROWS = 128;

  /** Less work than this is not worth another thread. A feature costs as much as a few cells. */
  private static final long TASK_CELLS = 1 << 14;

  private static final long CELLS_PER_FEATURE = 64;

  private static final ThreadLocal<int[][][]> WORDS =
      ThreadLocal.withInitial(() -> new int[STRIP_BLOCKS][GROUP_WORDS][KeyBlock.ROWS]);

  private final Span[] spans;
  private final Binning binning;
  private final MemorySegment target;
  private final Job job;
  private final int perWord;
  private final long[][] hits;
  private final AtomicLongArray fingerprints;

  DenseBinner(Span[] spans, Binning binning, MemorySegment target, Job job) {
    this.spans = spans;
    this.binning = binning;
    this.target = target;
    this.job = job;
    perWord = Integer.SIZE / binning.bits();
    hits = binning.newHitCounts();
    fingerprints = new AtomicLongArray(spans.length);
  }

  /** Returns the fingerprint of the rows of a watched feature that have been binned. */
  long fingerprint(int feature) {
    return fingerprints.get(feature);
  }

  long[][] hits() {
    return hits;
  }

  /** Bins some rows to the start of the target. */
  void bin(long firstRow, long rows) {
    int groupSize = GROUP_WORDS * perWord;
    int groups = Math.ceilDiv(spans.length, groupSize);

    int parts = Math.clamp(rows / 512, 1, Math.ceilDiv(4 * job.threads(), groups));
    int batch = (int) Math.ceilDiv(TASK_CELLS, rows + CELLS_PER_FEATURE);
    job.forEachInBatches(
        groups,
        Math.ceilDiv(batch, groupSize),
        group -> {
          int first = group * groupSize;
          BinTable[] tables = new BinTable[Math.min(groupSize, spans.length - first)];
          job.forEachInBatches(
              tables.length,
              batch,
              f -> tables[f] = new BinTable(binning, first + f, spans[first + f]));
          job.forEach(
              parts,
              part -> bin(first, tables, firstRow, rows * part / parts, rows * (part + 1) / parts));
        });
  }

  private void bin(int first, BinTable[] tables, long firstRow, long from, long to) {
    KeyBlock block = KeyBlock.get();
    int[][][] words = WORDS.get();
    Counter[] counters = new Counter[binning.wantsHits() ? tables.length : 0];
    Arrays.setAll(counters, f -> Counter.ofHits(hits[first + f], to - from));
    long[] sums = new long[tables.length];
    for (long strip = from; strip < to; strip += STRIP_ROWS) {
      job.checkInterrupt();
      int rows = (int) Math.min(STRIP_ROWS, to - strip);
      for (int f = 0; f < tables.length; f++) {
        for (int at = 0; at < rows; at += KeyBlock.ROWS) {
          int size = Math.min(KeyBlock.ROWS, rows - at);
          block.load(spans[first + f], firstRow + strip + at, size);
          sums[f] += block.fingerprint();
          tables[f].bin(block);
          if (f < counters.length) {
            counters[f].count(block.slots, size);
          }
          tables[f].label(block);
          int[] word = words[at / KeyBlock.ROWS][f / perWord];
          pack(block.slots, size, tables[f].lastBin(), f % perWord * binning.bits(), word);
        }
      }
      int bytes = binning.bits() / 8;
      for (int at = 0; at < rows; at += KeyBlock.ROWS) {
        long offset = (strip + at) * binning.rowBytes() + (long) first * bytes;
        int size = Math.min(KeyBlock.ROWS, rows - at);
        store(words[at / KeyBlock.ROWS], size, tables.length * bytes, offset);
      }
      job.advance((long) rows * tables.length);
    }
    for (int f = 0; f < sums.length; f++) {
      if (sums[f] != 0) {
        fingerprints.addAndGet(first + f, sums[f]);
      }
    }
    for (Counter counter : counters) {
      counter.flush();
    }
  }

  /** Puts bins above the low {@code shift} bits of the words, with all bits set for the absent. */
  private static void pack(int[] bins, int size, int lastBin, int shift, int[] words) {
    int kept = (1 << shift) - 1;
    for (int i = 0; i < size; i++) {
      int code = bins[i] | ((lastBin - bins[i]) >> 31);
      words[i] = (words[i] & kept) | (code << shift);
    }
  }

  /** Writes the first {@code bytes} bytes of each row's words. */
  private void store(int[][] words, int rows, int bytes, long offset) {
    long stride = binning.rowBytes();
    int step = Math.clamp(Integer.MAX_VALUE / stride, 1, STORE_ROWS);
    for (int from = 0; from < rows; from += step) {
      int to = Math.min(rows, from + step);
      // A buffer's stores are cheap even before the JIT is done with them, unlike a segment's.
      ByteBuffer out =
          target
              .asSlice(offset + from * stride, (to - from - 1) * stride + bytes)
              .asByteBuffer()
              .order(ByteOrder.nativeOrder());
      int at = 0;
      for (; at + 4 <= bytes; at += 4) {
        storeWords(words[at / 4], from, to, out, at, (int) stride);
      }
      for (; at < bytes; at++) {
        storeBytes(words[at / 4], at % 4 * 8, from, to, out, at, (int) stride);
      }
    }
  }

  private static void storeWords(
      int[] words, int from, int to, ByteBuffer out, int start, int stride) {
    for (int i = from, at = start; i < to; i++, at += stride) {
      out.putInt(at, words[i]);
    }
  }

  private static void storeBytes(
      int[] words, int shift, int from, int to, ByteBuffer out, int start, int stride) {
    for (int i = from, at = start; i < to; i++, at += stride) {
      out.put(at, (byte) (words[i] >> shift));
    }
  }
}
