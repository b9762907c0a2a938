package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.ghist.data.CanonicalCopy;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.index.ColumnBlocks;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some rows of an index as columns: the bins of each feature, then the carried columns. */
final class ExportBatch {
  /** A wide table gets this many rows, to outweigh each column's metadata, up to its own limit. */
  private static final int WIDE_ROWS = 1 << 10;

  private static final int WIDE_CELLS = 1 << 26;

  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);

  private final GHistIndexMatrix index;
  private final List<HostColumn> whole;
  private final Job job;
  private final int size;
  private final byte[][] bins;

  /** A set bit for each missing cell, and no words for a feature that the index has none in. */
  private final long[][] missing;

  private int rows;
  private List<HostColumn> carried = List.of();

  /** Makes room for so many rows. */
  ExportBatch(GHistIndexMatrix index, List<HostColumn> carried, int capacity, Job job) {
    this.index = index;
    this.job = job;
    whole = carried;
    size = binType(index).bytes();
    bins = new byte[index.features()][capacity * size];
    missing = new long[index.features()][];
    Arrays.setAll(
        missing, f -> new long[index.missingCount(f) == 0 ? 0 : Math.ceilDiv(capacity, Long.SIZE)]);
  }

  /** Replaces the rows by {@code count} others. */
  void load(long row, int count) {
    rows = count;
    carried =
        whole.stream()
            .map(column -> CanonicalCopy.of(column, row, count, ExportBatch::onHeap, job))
            .toList();
    ColumnBlocks.forEach(index, row, count, job, this::store);
  }

  static ColumnType binType(GHistIndexMatrix index) {
    return IpcTypes.integer(index.bits(), false);
  }

  /** Returns the rows of a batch that aims at so many cells. */
  static int rowsFor(int features, int cells, int maxRows) {
    int least = Math.clamp(WIDE_CELLS / features, Long.SIZE, WIDE_ROWS);
    return Integer.highestOneBit(Math.clamp(cells / features, least, maxRows));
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

  /** Writes a feature's bins in some rows to places that lie {@code step} apart. */
  void readBins(int feature, int from, int count, int[] target, int at, int step) {
    byte[] stored = bins[feature];
    for (int row = from, place = at; row < from + count; row++, place += step) {
      target[place] =
          switch (size) {
            case 1 -> stored[row] & 0xFF;
            case 2 -> (short) SHORTS.get(stored, row * Short.BYTES) & 0xFFFF;
            default -> (int) INTS.get(stored, row * Integer.BYTES);
          };
    }
    long[] words = missing[feature];
    for (int row = from, place = at; words.length > 0 && row < from + count; row++, place += step) {
      target[place] |= (int) (words[row / Long.SIZE] << ~row >> 63);
    }
  }

  /** Returns any column. Nulls hold zero, and there is a bitmap only if there is a null. */
  HostColumn.Chunk chunk(int column) {
    if (column >= features()) {
      return carried.get(column - features()).chunks().getFirst();
    }
    return new HostColumn.Chunk(
        rows,
        MemorySegment.ofArray(bins[column]).asSlice(0, (long) rows * size),
        validity(missing[column]));
  }

  /** Returns whole words, whose bits past the last row are set. */
  private @Nullable MemorySegment validity(long[] nulls) {
    long[] words = new long[Math.min(nulls.length, Math.ceilDiv(rows, Long.SIZE))];
    long any = 0;
    for (int i = 0; i < words.length; i++) {
      words[i] = ~nulls[i];
      any |= nulls[i];
    }
    return any == 0 ? null : MemorySegment.ofArray(words);
  }

  private void store(int feature, long at, int[] block, int count) {
    if (missing[feature].length > 0) {
      ColumnBlocks.takeMissing(at, block, count, missing[feature]);
    }
    byte[] target = bins[feature];
    int start = (int) at;
    if (size == 1) {
      for (int i = 0; i < count; i++) {
        target[start + i] = (byte) block[i];
      }
    } else if (size == 2) {
      for (int i = 0; i < count; i++) {
        SHORTS.set(target, (start + i) * Short.BYTES, (short) block[i]);
      }
    } else {
      MemorySegment.copy(
          block, 0, MemorySegment.ofArray(target), JAVA_INT_UNALIGNED, at * size, count);
    }
  }

  private static MemorySegment onHeap(long bytes) {
    return MemorySegment.ofArray(new byte[Math.toIntExact(bytes)]);
  }

  private static VarHandle view(Class<?> array) {
    return MethodHandles.byteArrayViewVarHandle(array, ByteOrder.LITTLE_ENDIAN);
  }
}
