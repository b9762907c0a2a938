package io.ghist.boost;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Sums up several nodes of a large index of bytes in one pass. A deep node's rows lie far apart,
 * and each would be a miss of the cache. So a stretch of all rows is first read in order, which
 * memory is quick at, and then each node takes its own from there.
 */
final class Sweep {
  /** A stretch and the counters of all nodes should stay in a core's own cache. */
  private static final int STRETCH_BYTES = 1 << 18;

  private static final int MAX_COUNTERS = 1 << 17;
  private static final int MIN_INDEX_BYTES = 8 << 20;
  private static final int LINE_BYTES = 64;

  /** Every stripe empties counters for every node, which must be little beside filling them. */
  private static final int MIN_CELLS_PER_COUNTER = 16;

  private final IndexRows index;
  private final List<ByteAccumulator> accumulators;

  @SuppressWarnings(
      "UnusedVariable") // Without a place for what they read, the reads would be dropped.
  private long read;

  /** Takes one accumulator for each node. */
  Sweep(IndexRows index, List<ByteAccumulator> accumulators) {
    this.index = index;
    this.accumulators = accumulators;
  }

  /**
   * Returns whether it is quicker than a node at a time, if so many stripes of the rows are tasks.
   */
  static boolean suits(IndexRows index, List<Range> nodes, int stripes) {
    long rows = nodes.stream().mapToLong(Range::size).sum();
    long counters = ((long) nodes.size() * index.features()) << Byte.SIZE;
    return index.areBytes()
        && nodes.size() > 1
        && index.index.chunks().size() == 1
        && index.index.indexBytes() >= MIN_INDEX_BYTES
        && rows >= index.index.rows() / 4
        && counters <= MAX_COUNTERS
        && rows * index.features() >= MIN_CELLS_PER_COUNTER * counters * stripes;
  }

  /** Adds the rows of each node, which ascend, to its sums as far as they lie in a stripe. */
  void add(long[] packed, int[] rows, List<Range> nodes, Range stripe, List<long[]> sums, Job job) {
    int[] next = nodes.stream().mapToInt(node -> node.firstAtLeast(stripe.from(), rows)).toArray();
    int stretches =
        (int) (1 + (long) stripe.size() * (index.features() + Long.BYTES) / STRETCH_BYTES);
    for (int number = 0; number < stretches; number++) {
      job.checkInterrupt();
      Range stretch = stripe.piece(number, stretches);
      fetch(packed, stretch);
      for (int node = 0; node < next.length; node++) {
        int from = next[node];
        next[node] =
            new Range(from, Math.min(nodes.get(node).to(), from + stretch.size()))
                .firstAtLeast(stretch.to(), rows);
        accumulators.get(node).add(packed, rows, new Range(from, next[node]), sums.get(node));
      }
    }
    for (int node = 0; node < next.length; node++) {
      accumulators.get(node).flush(sums.get(node));
    }
  }

  private void fetch(long[] packed, Range stretch) {
    long width = index.features();
    MemorySegment cells =
        index
            .index
            .chunks()
            .getFirst()
            .bins()
            .asSlice(stretch.from() * width, stretch.size() * width);
    long sum = 0;
    for (int line = 0, lines = (int) (cells.byteSize() / LINE_BYTES); line < lines; line++) {
      sum += cells.get(JAVA_BYTE, (long) line * LINE_BYTES);
    }
    for (int row = stretch.from(), to = stretch.to(); row < to; row += LINE_BYTES / Long.BYTES) {
      sum += packed[row];
    }
    read += sum;
  }
}
