package io.ghist.index;

import io.ghist.support.Internal;
import io.ghist.support.Job;

/**
 * Turns an index's rows into columns, a block at a time. Reading one whole column after another
 * would fetch every row from memory once for each.
 */
@Internal
public final class ColumnBlocks {
  /** Takes the bins of a feature in {@code count} rows, which start {@code at} rows into all. */
  public interface Reader {
    void read(int feature, long at, int[] bins, int count);
  }

  /**
   * The rows of a block, whose cache lines stay at hand while each feature takes its cells. It is a
   * multiple of 64, so that threads share no word of a bitmap.
   */
  private static final int BLOCK_ROWS = 512;

  private static final int TASK_CELLS = 1 << 17;

  private ColumnBlocks() {}

  /** Shows every feature of some rows to a reader, on the job's threads. */
  public static void forEach(GHistIndexMatrix index, long row, int rows, Job job, Reader reader) {
    int features = index.features();
    int width = Math.min(features, TASK_CELLS / BLOCK_ROWS);
    int height = TASK_CELLS / BLOCK_ROWS / width * BLOCK_ROWS;
    int groups = Math.ceilDiv(features, width);
    job.forEach(
        Math.multiplyExact(Math.ceilDiv(rows, height), groups),
        task -> {
          int first = task % groups * width;
          int from = task / groups * height;
          forEach(
              index,
              first,
              Math.min(width, features - first),
              row + from,
              Math.min(height, rows - from),
              (feature, at, bins, count) -> reader.read(feature, from + at, bins, count));
        });
  }

  /** Shows {@code features} features of some rows to a reader, on this thread. */
  public static void forEach(
      GHistIndexMatrix index, int first, int features, long row, long rows, Reader reader) {
    int[] bins = new int[BLOCK_ROWS];
    for (long at = 0; at < rows; at += BLOCK_ROWS) {
      int count = (int) Math.min(BLOCK_ROWS, rows - at);
      Bins.Columns columns = index.columns(first, row + at, count);
      for (int feature = first; feature < first + features; feature++) {
        columns.next(bins, 0);
        reader.read(feature, at, bins, count);
      }
    }
  }

  /**
   * Sets a bit in {@code words} for each missing one of a block's bins, and puts 0 in its place.
   */
  public static void takeMissing(long at, int[] bins, int count, long[] words) {
    for (int from = 0; from < count; from += Long.SIZE) {
      long word = 0;
      for (int i = from, to = Math.min(count, from + Long.SIZE); i < to; i++) {
        word |= (long) (bins[i] >>> 31) << i;
        bins[i] &= ~bins[i] >> 31;
      }
      words[(int) ((at + from) / Long.SIZE)] = word;
    }
  }
}
