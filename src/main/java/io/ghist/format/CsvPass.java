package io.ghist.format;

import io.ghist.data.TextNumbers;
import io.ghist.support.Job;
import io.ghist.support.Sizes;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * One reading of some columns of all the files of a table.
 *
 * <p>Each thread splits a block as if it started outside quotes. Blocks then take turns, in order,
 * to learn their line and row; one that follows an open quote is split again with the start of its
 * first row. Converting the cells, which is most of the work, is parallel again.
 */
final class CsvPass {
  /** An unclosed quote would otherwise pull the rest of the file into one row. */
  private static final int MAX_QUOTED_ROW = 16 << 20;

  private final List<ColumnPlan> plans;
  private final int width;
  private final int blockBytes;
  private final ColumnPages pages;
  private final Job job;
  private final List<Worker> workers = new ArrayList<>();
  private long emptyRows;
  private @Nullable Cell lastRow;
  private @Nullable Cell joinedRow;

  CsvPass(
      List<CsvLayout> parts,
      List<ColumnPlan> plans,
      Spelling spelling,
      int blockBytes,
      Arena arena,
      Job job) {
    this.plans = plans;
    this.blockBytes = blockBytes;
    this.job = job;
    width = parts.getFirst().names().size();
    long blocks = 0;
    for (CsvLayout part : parts) {
      blocks += TextBlocks.expected(part.file(), blockBytes);
    }
    pages = new ColumnPages(plans.size(), blocks, arena);
    List<TextNumbers> texts = plans.stream().map(_ -> new TextNumbers()).toList();
    for (int i = 0; i < Math.min(job.threads(), blocks); i++) {
      workers.add(new Worker(spelling, texts));
    }
    for (CsvLayout part : parts) {
      read(part, arena);
    }
  }

  /** Returns what the threads have made of the column of each plan. */
  List<CsvColumn> columns() {
    List<CsvColumn> columns = new ArrayList<>();
    for (int plan = 0; plan < plans.size(); plan++) {
      List<ColumnPieces> threads = new ArrayList<>();
      for (Worker worker : workers) {
        threads.add(worker.columns.get(plan));
      }
      columns.add(new CsvColumn(threads, pages));
    }
    return columns;
  }

  /** Returns the sum of {@link CsvRows#emptyRows}. */
  long emptyRows() {
    return emptyRows;
  }

  /** Returns the first cell of the last row. */
  @Nullable Cell lastRow() {
    return lastRow;
  }

  /** Returns the first cell of the first {@link CsvRows#joinedRow}. */
  @Nullable Cell joinedRow() {
    return joinedRow;
  }

  private void read(CsvLayout part, Arena arena) {
    try (TextBlocks blocks = TextBlocks.of(part.file(), blockBytes, arena)) {
      Turns turns = new Turns(part);
      job.forEach(
          (int) Math.min(workers.size(), blocks.expectedBlocks()),
          worker -> workers.get(worker).run(blocks, turns));
      if (turns.unfinished.length > 0) {
        throw turns.failure(0, "a quote in this row is never closed; close it or remove it");
      }
    }
  }

  private final class Worker {
    private final Tokens text = new Tokens('\n');
    private final List<ColumnPieces> columns = new ArrayList<>();
    private final CellConverter converter;

    Worker(Spelling spelling, List<TextNumbers> texts) {
      converter = new CellConverter(spelling);
      for (ColumnPlan plan : plans) {
        columns.add(new ColumnPieces(plan, columns.size(), texts.get(columns.size())));
      }
    }

    void run(TextBlocks blocks, Turns turns) {
      CsvRows rows = new CsvRows(turns.part.dialect());
      try {
        for (int number = blocks.load(text); number >= 0; number = blocks.load(text)) {
          job.checkInterrupt();
          rows.start(text.buffer(text.size() + CsvRows.SLACK), text.size());
          if (number > 0) {
            rows.split(width);
          }
          CsvBlock block = turns.take(number, text, rows);
          if (block == null) {
            return;
          }
          rows.unescape();
          for (int i = 0; i < columns.size() && rows.rows() > 0; i++) {
            converter.convert(block, columns.get(i));
          }
        }
      } catch (RuntimeException | Error e) {
        turns.abandon();
        throw e;
      }
    }
  }

  /** What the blocks of one file pass on to each other. */
  private final class Turns {
    private final CsvLayout part;
    private int next;
    private boolean abandoned;
    private long lines;
    private byte[] unfinished = {};

    Turns(CsvLayout part) {
      this.part = part;
    }

    /** Settles a block once those before it are settled. Returns null if one of them failed. */
    synchronized @Nullable CsvBlock take(int number, Tokens text, CsvRows rows) {
      try {
        while (next != number && !abandoned) {
          wait();
        }
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw new CancellationException("interrupted");
      }
      if (abandoned) {
        return null;
      }
      if (number == 0 || unfinished.length > 0 || lines < part.linesAbove()) {
        splitAgain(text, rows);
      }
      String fault = rows.fault();
      if (fault != null) {
        throw failure(rows.line(), fault);
      }
      unfinished = rows.rest();
      if (unfinished.length > MAX_QUOTED_ROW) {
        throw failure(
            rows.line(),
            "a quote in this row is not closed within %s; close it or remove it"
                .formatted(Sizes.bytes(MAX_QUOTED_ROW)));
      }
      CsvBlock block =
          new CsvBlock(rows, width, part.file().path(), lines + 1, pages.next(rows.rows()));
      lastRow = rows.rows() == 0 ? lastRow : block.cell(rows.rows() - 1, 0);
      if (joinedRow == null && rows.joinedRow() >= 0) {
        joinedRow = block.cell(rows.joinedRow(), 0);
      }
      emptyRows += rows.emptyRows();
      lines += rows.line();
      next++;
      notifyAll();
      return block;
    }

    synchronized void abandon() {
      abandoned = true;
      notifyAll();
    }

    RuntimeException failure(long linesAhead, String problem) {
      return TextFile.failure(part.file().path(), lines + linesAhead + 1, problem);
    }

    private void splitAgain(Tokens text, CsvRows rows) {
      int size = unfinished.length + text.size();
      byte[] whole = Arrays.copyOf(unfinished, size + CsvRows.SLACK);
      System.arraycopy(text.buffer(0), 0, whole, unfinished.length, text.size());
      rows.start(whole, size);
      while (lines + rows.line() < part.linesAbove() && rows.hasMore()) {
        rows.skipLine();
      }
      rows.split(width);
    }
  }
}
