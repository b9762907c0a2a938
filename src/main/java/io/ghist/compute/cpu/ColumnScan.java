package io.ghist.compute.cpu;

import io.ghist.compute.Answer;
import io.ghist.compute.Counts;
import io.ghist.compute.KeyLists;
import io.ghist.compute.Query;
import io.ghist.compute.SortedKeys;
import io.ghist.support.HeadStart;
import io.ghist.support.Job;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** One pass over one column, which answers one query. */
final class ColumnScan {
  /** A sample reads this many neighbours at each place, for the price of one cache miss. */
  private static final int SAMPLE_RUN = 16;

  /** A thread takes at least this many rows, and many more than it has buckets to merge. */
  private static final long MIN_PART_ROWS = 1 << 20;

  private final Span span;
  private final boolean weighted;
  private final Query query;
  private final Job job;
  private final Counts total;
  private final KeyLists lists;
  private final AtomicLong fingerprint = new AtomicLong();

  ColumnScan(Span span, Query query, Job job) {
    this.span = span;
    weighted = span.weights() != null;
    this.query = query;
    this.job = job;
    total = new Counts(query, weighted);
    lists = new KeyLists(query, weighted);
  }

  Answer run() {
    // Threads go through the rounds of their features on their own, and reach each kind together.
    HeadStart.of(query.getClass()).run(this::answer);
    return new Answer(total, lists);
  }

  private void answer() {
    if (query instanceof Query.Probe probe) {
      int[] table = firstRanges(probe);
      inParts(
          (from, to, counts) -> {
            Gatherer gatherer = Gatherer.get();
            scan(from, to, block -> probe(probe, table, block, counts, gatherer));
            gatherer.flush(lists);
          });
    } else if (query instanceof Query.Survey) {
      inParts(this::survey);
    } else {
      sample(query.keyCapacity() / SAMPLE_RUN);
    }
  }

  /** Returns the fingerprint of the span, after any query but a sample has run. */
  long fingerprint() {
    return fingerprint.get();
  }

  private void sample(int runs) {
    KeyBlock block = KeyBlock.get();
    long rows = span.length();
    for (int run = 0; run < runs; run++) {
      // The golden ratio spreads the runs evenly, and follows no period that the data may have.
      long row = (long) (run * 0.6180339887498949 % 1 * rows);
      block.load(span, row, (int) Math.min(SAMPLE_RUN, rows - row));
      for (int i = 0; i < block.size(); i++) {
        if (!block.isAbsent(i)) {
          lists.add(0, block.key(i), 1);
        }
      }
    }
  }

  /**
   * Reads the rows {@code from} up to {@code to}, into counts whose rows alone other threads may
   * share.
   */
  private interface Part {
    void read(long from, long to, Counts counts);
  }

  private void inParts(Part part) {
    long rows = span.length();
    long partRows = Math.max(MIN_PART_ROWS, 16L * query.buckets());
    // Threads that have finished their own columns help with the last ones.
    int parts = Math.clamp(rows / partRows, 1, job.threads());
    if (parts == 1) {
      part.read(0, rows, total);
      return;
    }
    job.forEach(
        parts,
        p -> {
          Counts counts = weighted || query.tracksBits() ? new Counts(query, weighted) : null;
          part.read(rows * p / parts, rows * (p + 1) / parts, counts == null ? total : counts);
          if (counts != null) {
            synchronized (total) {
              total.add(counts);
            }
          }
        });
  }

  /** Shows every block of some rows, with its slots, to {@code reader}. */
  private void scan(long from, long to, Consumer<KeyBlock> reader) {
    KeyBlock block = KeyBlock.get();
    long sum = 0;
    for (long row = from; row < to; row += KeyBlock.ROWS) {
      job.checkInterrupt();
      block.load(span, row, (int) Math.min(KeyBlock.ROWS, to - row));
      sum += block.fingerprint();
      block.locate(query.grid());
      reader.accept(block);
    }
    fingerprint.addAndGet(sum);
  }

  private void survey(long from, long to, Counts counts) {
    boolean crowded = query.tracksBits() || query.grid().hasSlotPerKey();
    Counter rows = new Counter(counts.rows(), query.buckets(), to - from, crowded);
    scan(
        from,
        to,
        block -> {
          rows.count(block.slots, block.size());
          if (query.tracksBits()) {
            trackBits(block, counts.ones(), counts.zeros());
          }
          if (weighted) {
            weigh(block.slots, block.size(), block.weights, counts.weights());
          }
        });
    rows.flush();
  }

  /** Bits are only ever set, so nearly every key finds nothing to store. */
  private static void trackBits(KeyBlock block, long[] ones, long[] zeros) {
    int[] slots = block.slots;
    for (int i = 0, size = block.size(); i < size; i++) {
      int slot = slots[i];
      long key = block.key(i);
      if (((key & ones[slot]) | (~key & zeros[slot])) != -1) {
        ones[slot] |= key;
        zeros[slot] |= ~key;
      }
    }
  }

  private static void weigh(int[] slots, int size, long[] weights, long[] sums) {
    for (int i = 0; i < size; i++) {
      sums[slots[i]] += weights[i];
    }
  }

  /** Maps each slot to the complement of its first range, or to 0 if it has none. */
  private static int[] firstRanges(Query.Probe probe) {
    int[] table = new int[probe.grid().slots() + Counts.SPARE];
    for (int range = probe.lists() - 1; range >= 0; range--) {
      table[probe.grid().slotOf(probe.low()[range])] = ~range;
    }
    return table;
  }

  private void probe(
      Query.Probe probe, int[] table, KeyBlock block, Counts counts, Gatherer gatherer) {
    int[] ranges = block.slots;
    int[] flagged = block.flagged;
    long[] low = probe.low();
    long[] high = probe.high();
    gatherer.makeRoom(lists);
    for (int n = 0, hits = Lookup.apply(table, block); n < hits; n++) {
      int i = flagged[n];
      long key = block.key(i);
      int range = ~ranges[i];
      if (key > high[range]) {
        range = SortedKeys.countAtMost(low, range + 1, key) - 1;
      }
      if (key < low[range] || key > high[range]) {
        continue;
      }
      if (probe.shift()[range] == Query.Probe.GATHER) {
        gatherer.add(range, key, block.weights[i]);
      } else {
        counts.add(probe.bucket(range, key), key, block.weights[i]);
      }
    }
  }
}
