package io.ghist.boost;

import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Job;
import org.jspecify.annotations.Nullable;

/**
 * Copies of the columns that trees keep splitting on. Reading one feature from the rows of an index
 * misses the processor's cache in every row.
 */
final class ColumnCache {
  /** A column is copied once so large a part of it has been read the slow way. */
  private static final int WORTHWHILE_PART = 4;

  private static final int BLOCK = 1 << 14;

  private final GHistIndexMatrix index;
  private final int rows;
  private final long[] reads;
  private final byte[] @Nullable [] columns;
  private long room;

  ColumnCache(GHistIndexMatrix index) {
    this.index = index;
    rows = IndexRows.count(index);
    reads = new long[index.features()];
    columns = new byte[index.features()][];
    Runtime heap = Runtime.getRuntime();
    room =
        Math.min(
            index.indexBytes(), (heap.maxMemory() - heap.totalMemory() + heap.freeMemory()) / 4);
  }

  /**
   * Returns each row's bin as its low byte, for a reader of so many rows, if that pays and fits.
   */
  byte @Nullable [] column(int feature, int wanted, Job job) {
    reads[feature] += wanted;
    if (columns[feature] == null
        && reads[feature] >= rows / WORTHWHILE_PART
        && room >= rows
        && index.cuts().feature(feature).bins() <= (index.missingCount(feature) == 0 ? 256 : 255)) {
      room -= rows;
      columns[feature] = copy(feature, job);
    }
    return columns[feature];
  }

  private byte[] copy(int feature, Job job) {
    byte[] column = new byte[rows];
    job.forEach(
        Math.ceilDiv(rows, BLOCK),
        block -> {
          int[] bins = new int[Math.min(BLOCK, rows - block * BLOCK)];
          index.readColumn(feature, (long) block * BLOCK, bins.length, bins);
          for (int i = 0; i < bins.length; i++) {
            column[block * BLOCK + i] = (byte) bins[i];
          }
        });
    return column;
  }
}
