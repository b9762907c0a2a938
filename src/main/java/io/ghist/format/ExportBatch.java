package io.ghist.format;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Some rows of an index as columns: the bins of each feature, then the carried columns. */
final class ExportBatch {
  private static final int CELLS = 1 << 21;
  private static final int MAX_ROWS = 1 << 16;

  /** A wide table gets this many rows, to outweigh each column's metadata, up to its own limit. */
  private static final int WIDE_ROWS = 1 << 10;

  private static final int WIDE_CELLS = 1 << 26;

  /** Rows that are read whole, which is quick in both layouts, and turned into columns together. */
  private static final int TILE_ROWS = 16;

  private static final int TILES_PER_TASK = 16;

  private final int rows;
  private final int size;
  private final byte[][] bins;

  /** Whole words, whose bits past the last row are set. */
  private final byte[][] validity;

  private final boolean[] anyMissing;
  private final List<HostColumn> carried;

  ExportBatch(
      GHistIndexMatrix index, List<HostColumn> carried, long row, int rows, Arena arena, Job job) {
    this.rows = rows;
    this.carried = carried.stream().map(column -> column.copy(row, rows, arena)).toList();
    size = binType(index).bytes();
    bins = new byte[index.features()][rows * size];
    validity = new byte[index.features()][Math.ceilDiv(rows, Long.SIZE) * Long.BYTES];
    anyMissing = new boolean[index.features()];
    for (byte[] bitmap : validity) {
      Arrays.fill(bitmap, (byte) -1);
    }
    int taskRows = TILE_ROWS * TILES_PER_TASK;
    job.forEach(
        Math.ceilDiv(rows, taskRows),
        task -> fill(index, row, task * taskRows, Math.min(rows, (task + 1) * taskRows)));
  }

  static ColumnType binType(GHistIndexMatrix index) {
    return IpcTypes.integer(index.bits(), false);
  }

  static int rowsFor(int features) {
    int least = Math.clamp(WIDE_CELLS / features, Long.SIZE, WIDE_ROWS);
    return Integer.highestOneBit(Math.clamp(CELLS / features, least, MAX_ROWS));
  }

  int rows() {
    return rows;
  }

  int features() {
    return bins.length;
  }

  List<HostColumn> carried() {
    return carried;
  }

  int bin(int row, int feature) {
    if ((validity[feature][row / Byte.SIZE] >> (row % Byte.SIZE) & 1) == 0) {
      return GHistIndexMatrix.MISSING;
    }
    int bin = bins[feature][row * size] & 0xFF;
    for (int b = 1; b < size; b++) {
      bin |= (bins[feature][row * size + b] & 0xFF) << (Byte.SIZE * b);
    }
    return bin;
  }

  /** Returns any column. Nulls hold zero, and there is a bitmap only if there is a null. */
  HostColumn.Chunk chunk(int column) {
    if (column >= features()) {
      return carried.get(column - features()).chunks().getFirst();
    }
    return new HostColumn.Chunk(
        rows,
        MemorySegment.ofArray(bins[column]),
        anyMissing[column] ? MemorySegment.ofArray(validity[column]) : null);
  }

  private void fill(GHistIndexMatrix index, long firstRow, int from, int to) {
    int[][] tile = new int[TILE_ROWS][features()];
    for (int start = from; start < to; start += TILE_ROWS) {
      int count = Math.min(TILE_ROWS, to - start);
      for (int i = 0; i < count; i++) {
        index.readRow(firstRow + start + i, tile[i]);
      }
      for (int feature = 0; feature < features(); feature++) {
        store(tile, feature, start, count);
      }
    }
  }

  private void store(int[][] tile, int feature, int start, int count) {
    byte[] target = bins[feature];
    int missing = 0;
    for (int i = 0; i < count; i++) {
      int bin = tile[i][feature];
      missing |= (bin >>> 31) << i;
      bin = Math.max(bin, 0);
      int at = (start + i) * size;
      target[at] = (byte) bin;
      for (int b = 1; b < size; b++) {
        target[at + b] = (byte) (bin >> (Byte.SIZE * b));
      }
    }
    if (missing != 0) {
      anyMissing[feature] = true;
      validity[feature][start / Byte.SIZE] = (byte) ~missing;
      validity[feature][start / Byte.SIZE + 1] = (byte) ~(missing >> Byte.SIZE);
    }
  }
}
