package io.ghist.index;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Writes the sparse layout in parallel: count each part's entries, scan the counts, fill. */
@Internal
public final class SparseWriter {
  /** Rows in consecutive parts, each of which is read twice. */
  public interface Source {
    int parts();

    /** Returns a part's first row; past the last part, the number of rows. */
    long firstRow(int part);

    /** Returns how many entries {@link #fill} will keep. */
    long count(int part);

    /** Adds each of a part's rows. */
    void fill(int part, SparseWriter out);
  }

  private static final int PENDING = 1 << 13;
  private static final int PENDING_ROWS = 1 << 10;

  private final MemorySegment bins;
  private final MemorySegment rowPointers;
  private final CodeBuffer buffer;
  private int[] pending = new int[PENDING];
  private int size;
  private final long[] pendingEnds = new long[PENDING_ROWS];
  private int pendingRows;
  private long row;
  private long written;

  private SparseWriter(
      MemorySegment bins, MemorySegment rowPointers, int bits, long row, long entry) {
    this.bins = bins;
    this.rowPointers = rowPointers;
    this.row = row;
    buffer = new CodeBuffer(bits);
    written = entry;
  }

  /** Returns all rows of a source, in memory that lives until {@code arena} closes. */
  public static RawBins write(Source source, int bits, Arena arena, Job job) {
    int parts = source.parts();
    long[] starts = new long[parts + 1];
    job.forEach(parts, part -> starts[part + 1] = source.count(part));
    Arrays.setAll(starts, part -> part == 0 ? 0 : starts[part - 1] + starts[part]);
    MemorySegment bins = NativeMemory.allocate(arena, starts[parts] * (bits / Byte.SIZE));
    MemorySegment pointers =
        NativeMemory.allocate(arena, (source.firstRow(parts) + 1) * Long.BYTES);
    pointers.set(JAVA_LONG, 0, 0);
    job.forEach(
        parts,
        part -> {
          SparseWriter out =
              new SparseWriter(bins, pointers, bits, source.firstRow(part), starts[part]);
          source.fill(part, out);
          out.flush();
        });
    return new RawBins(bins, pointers);
  }

  /** Adds a row of codes in ascending order, among which may be {@link SparseCodes#NONE}. */
  public void addRow(int[] codes, int from, int to) {
    if (to - from > pending.length - size || pendingRows == PENDING_ROWS) {
      flush();
      pending = to - from > pending.length ? new int[to - from] : pending;
    }
    int[] pending = this.pending;
    int end = size;
    for (int i = from; i < to; i++) {
      int code = codes[i];
      pending[end] = code;
      end += ~code >>> 31;
    }
    size = end;
    pendingEnds[pendingRows++] = written + size;
  }

  private void flush() {
    buffer.write(pending, size, bins, written);
    written += size;
    size = 0;
    MemorySegment.copy(pendingEnds, 0, rowPointers, JAVA_LONG, (row + 1) * Long.BYTES, pendingRows);
    row += pendingRows;
    pendingRows = 0;
  }
}
