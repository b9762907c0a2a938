package io.ghist.compute.cpu;

import io.ghist.compute.Answer;
import io.ghist.compute.Counts;
import io.ghist.compute.Features;
import io.ghist.compute.Grid;
import io.ghist.compute.KeyLists;
import io.ghist.compute.Query;
import io.ghist.support.Job;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One pass over one column, which answers one query. */
final class ColumnScan {
  /** A sample reads this many neighbours at each place, for the price of one cache miss. */
  private static final int SAMPLE_RUN = 8;

  /** A thread takes at least this many rows, and many more than it has buckets to merge. */
  private static final long MIN_PART_ROWS = 1 << 18;

  private final Features input;
  private final Query query;
  private final Job job;
  private final KeyLists lists;
  private @Nullable Counts total;

  ColumnScan(Features input, Query query, Job job) {
    this.input = input;
    this.query = query;
    this.job = job;
    lists = new KeyLists(query, input.weighted());
  }

  Answer run() {
    switch (query) {
      case Query.Sample sample -> sample(sample.keyCapacity() / SAMPLE_RUN);
      case Query.Survey survey -> scan(survey.grid(), ColumnScan::survey);
      case Query.Probe probe -> {
        int[] table = firstRanges(probe);
        scan(probe.grid(), (block, counts) -> probe(probe, table, block, counts));
      }
    }
    return new Answer(total != null ? total : new Counts(query, input.weighted()), lists);
  }

  private void sample(int runs) {
    KeyBlock block = KeyBlock.get();
    long rows = input.rows();
    for (int run = 0; run < runs; run++) {
      // The golden ratio spreads the runs evenly, and follows no period that the data may have.
      long row = (long) (run * 0.6180339887498949 % 1 * rows);
      load(block, row, (int) Math.min(SAMPLE_RUN, rows - row));
      for (int i = 0; i < block.size(); i++) {
        if (!block.isAbsent(i)) {
          lists.add(0, block.key(i), 1);
        }
      }
    }
  }

  /** Shows every block, with its slots, to {@code reader}. Each part of the rows counts apart. */
  private void scan(Grid grid, BiConsumer<KeyBlock, Counts> reader) {
    long rows = input.rows();
    long partRows = Math.max(MIN_PART_ROWS, 16L * query.buckets());
    int parts = Math.clamp(rows / partRows, 1, Math.ceilDiv(8 * job.threads(), input.count()));
    job.forEach(
        parts,
        part -> {
          KeyBlock block = KeyBlock.get();
          Counts counts = new Counts(query, input.weighted());
          long end = rows * (part + 1) / parts;
          for (long row = rows * part / parts; row < end; row += KeyBlock.ROWS) {
            job.checkInterrupt();
            load(block, row, (int) Math.min(KeyBlock.ROWS, end - row));
            block.locate(grid);
            reader.accept(block, counts);
          }
          merge(counts);
        });
  }

  private void load(KeyBlock block, long row, int count) {
    block.load(input.get(query.feature()), input.weights(), row, count);
  }

  private synchronized void merge(Counts counts) {
    if (total == null) {
      total = counts;
    } else {
      total.add(counts);
    }
  }

  private static void survey(KeyBlock block, Counts counts) {
    int[] slots = block.slots;
    int size = block.size();
    if (counts.ones().length > 0) {
      countTracked(block, counts.rows(), counts.ones(), counts.zeros());
    } else {
      count(slots, size, counts.rows());
    }
    if (counts.weights().length > 0) {
      weigh(slots, size, block.weights, counts.weights());
    }
  }

  private static void count(int[] slots, int size, long[] rows) {
    for (int i = 0; i < size; i++) {
      rows[slots[i]]++;
    }
  }

  private static void countTracked(KeyBlock block, long[] rows, long[] ones, long[] zeros) {
    int[] slots = block.slots;
    for (int i = 0, size = block.size(); i < size; i++) {
      int slot = slots[i];
      long key = block.key(i);
      rows[slot]++;
      ones[slot] |= key;
      zeros[slot] |= ~key;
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

  private void probe(Query.Probe probe, int[] table, KeyBlock block, Counts counts) {
    int[] ranges = block.slots;
    int[] flagged = block.flagged;
    long[] low = probe.low();
    long[] high = probe.high();
    int gathered = 0;
    for (int n = 0, hits = block.lookUp(table); n < hits; n++) {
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
        ranges[i] = range;
        flagged[gathered++] = i;
      } else {
        counts.add(probe.bucket(range, key), key, block.weights[i]);
      }
    }
    synchronized (lists) {
      for (int n = 0; n < gathered; n++) {
        int i = flagged[n];
        lists.add(ranges[i], block.key(i), block.weights[i]);
      }
    }
  }
}
