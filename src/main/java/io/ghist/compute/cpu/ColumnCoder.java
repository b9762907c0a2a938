package io.ghist.compute.cpu;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.ghist.compute.Binning;
import io.ghist.index.SparseCodes;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;

/**
 * Bins the columns of a {@link SparseSession}, and leaves each entry's code in its value's place.
 */
final class ColumnCoder {
  /** The entries of a task. A longer column is shared, and so many short ones are grouped. */
  private static final int TASK_ENTRIES = 1 << 16;

  private static final int TASK_COLUMNS = 64;

  private final SparseSession session;
  private final int columns;
  private final Binning binning;
  private final MemorySegment cells;
  private final int cellBytes;
  private final long[][] hits;
  private volatile boolean dropsAny;

  ColumnCoder(
      SparseSession session, int columns, Binning binning, MemorySegment cells, int cellBytes) {
    this.session = session;
    this.columns = columns;
    this.binning = binning;
    this.cells = cells;
    this.cellBytes = cellBytes;
    hits = binning.newHitCounts();
  }

  /** Codes every entry, and returns the hit counts. */
  long[][] run() {
    Job job = session.job;
    int batch = Math.clamp(columns / (8L * job.threads()), 1, TASK_COLUMNS);
    job.forEachInBatches(columns, batch, this::code);
    return hits;
  }

  /** Returns whether any entry has the code {@link SparseCodes#NONE}. */
  boolean dropsAny() {
    return dropsAny;
  }

  /** Reads the codes of the entries at some places. */
  void collect(long[] places, int count, int[] codes) {
    MemorySegment cells = this.cells;
    int shift = Integer.numberOfTrailingZeros(cellBytes);
    for (int i = 0; i < count; i++) {
      codes[i] = cells.get(JAVA_INT_UNALIGNED, places[i] << shift);
    }
  }

  private void code(int column) {
    long length = session.entries(column);
    if (length == 0) {
      return;
    }
    Span span = session.span(column).unweighted();
    if (column >= binning.cuts().length) {
      dropsAny = true;
      cells.asSlice(span.from() * cellBytes, length * cellBytes).fill((byte) SparseCodes.NONE);
      return;
    }
    BinTable table = new BinTable(binning, column, span);
    if (length <= TASK_ENTRIES) {
      code(column, span, table, 0, length);
    } else {
      session.job.forEach(
          Math.toIntExact(Math.ceilDiv(length, TASK_ENTRIES)),
          task -> {
            long from = (long) task * TASK_ENTRIES;
            code(column, span, table, from, Math.min(length, from + TASK_ENTRIES));
          });
    }
  }

  private void code(int feature, Span span, BinTable table, long from, long to) {
    KeyBlock block = KeyBlock.get();
    Counter counter = binning.wantsHits() ? Counter.ofHits(hits[feature], to - from) : null;
    for (long row = from; row < to; row += KeyBlock.ROWS) {
      int size = (int) Math.min(KeyBlock.ROWS, to - row);
      block.load(span, row, size);
      table.bin(block, session.lookup);
      if (counter != null) {
        counter.count(block.slots, size);
      }
      table.label(block, session.lookup);
      if (binning.codes().encode(feature, block.slots, size, table.lastBin()) && !dropsAny) {
        dropsAny = true;
      }
      store(block.slots, size, (span.from() + row) * cellBytes);
    }
    if (counter != null) {
      counter.flush();
    }
  }

  private void store(int[] codes, int size, long offset) {
    if (cellBytes == Integer.BYTES) {
      MemorySegment.copy(codes, 0, cells, JAVA_INT_UNALIGNED, offset, size);
    } else {
      for (int i = 0; i < size; i++) {
        cells.set(JAVA_INT_UNALIGNED, offset + (long) i * Long.BYTES, codes[i]);
      }
    }
  }
}
