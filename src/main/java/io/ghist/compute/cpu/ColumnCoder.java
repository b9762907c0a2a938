package io.ghist.compute.cpu;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.ghist.compute.Binning;
import io.ghist.compute.Scattered;
import io.ghist.index.SparseCodes;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;

/**
 * Bins the columns of a {@link SparseSession}. A column's codes take the place of its values, side
 * by side from its start, so that fetching them misses the cache as seldom for values of any size.
 */
final class ColumnCoder {
  /** The entries of a task. A longer column is shared, and so many short ones are grouped. */
  private static final int TASK_ENTRIES = 1 << 16;

  private static final int TASK_COLUMNS = 64;

  private final SparseSession session;
  private final Scatter byColumn;
  private final int columns;
  private final Binning binning;
  private final MemorySegment cells;
  private final Scattered scattered;
  private final int cellBytes;
  private final long[][] hits;

  /** How many entries of each part have the code {@link SparseCodes#NONE}. */
  private final LongAdder[] dropped;

  ColumnCoder(
      SparseSession session,
      Scatter byColumn,
      Binning binning,
      MemorySegment cells,
      int cellBytes) {
    this.session = session;
    this.byColumn = byColumn;
    columns = byColumn.bucketStarts().length - 1;
    this.binning = binning;
    this.cells = cells;
    scattered = new Scattered(cells);
    this.cellBytes = cellBytes;
    hits = binning.newHitCounts();
    dropped = new LongAdder[byColumn.parts()];
    Arrays.setAll(dropped, _ -> new LongAdder());
  }

  /** Codes every entry, and returns the hit counts. */
  long[][] run() {
    Job job = session.job;
    int batch = Math.clamp(columns / (8L * job.threads()), 1, TASK_COLUMNS);
    job.forEachInBatches(columns, batch, this::code);
    return hits;
  }

  /** Returns how many of a part's entries have the code {@link SparseCodes#NONE}. */
  long dropped(int part) {
    return dropped[part].sum();
  }

  /** Returns the place of a part's first code in each column, for the caller to advance. */
  long[] cursors(int part) {
    long[] cursors = byColumn.cursors(part);
    long[] starts = byColumn.bucketStarts();
    long spare = cellBytes / Integer.BYTES - 1L;
    for (int column = 0; column < columns; column++) {
      cursors[column] += spare * starts[column];
    }
    return cursors;
  }

  /** Reads the codes at some places. */
  void collect(long[] places, int count, int[] codes) {
    scattered.get(places, count, codes);
  }

  private void code(int column) {
    long length = session.entries(column);
    if (length == 0) {
      return;
    }
    Span span = session.span(column).unweighted();
    if (column >= binning.cuts().length) {
      cells.asSlice(span.from() * cellBytes, length * Integer.BYTES).fill((byte) SparseCodes.NONE);
      for (int part = 0; part < dropped.length; part++) {
        dropped[part].add(byColumn.end(part, column) - byColumn.start(part, column));
      }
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
      closeGaps(span);
    }
  }

  /** A task may overwrite only its own values, so the codes of several have to move together. */
  private void closeGaps(Span span) {
    if (cellBytes == Integer.BYTES) {
      return;
    }
    MemorySegment column = cells.asSlice(span.from() * cellBytes);
    for (long from = TASK_ENTRIES; from < span.length(); from += TASK_ENTRIES) {
      long bytes = Math.min(TASK_ENTRIES, span.length() - from) * Integer.BYTES;
      MemorySegment.copy(column, from * cellBytes, column, from * Integer.BYTES, bytes);
    }
  }

  private void code(int feature, Span span, BinTable table, long from, long to) {
    KeyBlock block = KeyBlock.get();
    Counter counter = binning.wantsHits() ? Counter.ofHits(hits[feature], to - from) : null;
    for (long row = from; row < to; row += KeyBlock.ROWS) {
      int size = (int) Math.min(KeyBlock.ROWS, to - row);
      block.load(span, row, size);
      table.bin(block);
      if (counter != null) {
        counter.count(block.slots, size);
      }
      table.label(block);
      if (binning.codes().encode(feature, block.slots, size, table.lastBin())) {
        countDropped(feature, span.from() + row, block.slots, size);
      }
      long offset = (span.from() + from) * cellBytes + (row - from) * Integer.BYTES;
      MemorySegment.copy(block.slots, 0, cells, JAVA_INT_UNALIGNED, offset, size);
    }
    if (counter != null) {
      counter.flush();
    }
  }

  /** Takes the codes of a column's entries from place {@code first} on. */
  private void countDropped(int column, long first, int[] codes, int size) {
    for (int part = 0, from = 0, to; from < size; part++, from = to) {
      to = Math.clamp(byColumn.end(part, column) - first, 0, size);
      int count = countNone(codes, from, to);
      if (count > 0) {
        dropped[part].add(count);
      }
    }
  }

  private static int countNone(int[] codes, int from, int to) {
    int count = 0;
    for (int i = from; i < to; i++) {
      count += codes[i] >>> 31;
    }
    return count;
  }
}
