package io.ghist.boost;

import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Layout;
import io.ghist.support.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;

/**
 * Sums gradients by bin over any rows of an index, dense or sparse, for learners of one's own. The
 * result is the same at every number of threads. It is thread-safe, and of use until the index
 * closes.
 *
 * {@snippet :
 * HistogramBuilder builder = new HistogramBuilder(index);
 * Gradients gradients = Gradients.of(g, h);
 * GradientHistogram node = builder.build(gradients);
 * GradientHistogram left = builder.build(gradients, leftRows);
 * GradientHistogram right = node.minus(left);
 * }
 */
public final class HistogramBuilder {
  /** A thread takes so many cells at least, and so many for each bin that it has to merge. */
  private static final long MIN_CELLS = 1 << 16;

  private static final long CELLS_PER_BIN = 4;

  /** A task takes at most about so many cells, which lets an interrupt through. */
  private static final long MAX_CELLS = 1 << 26;

  private static final int MERGED_PER_TASK = 1 << 15;

  private static final int TASKS_PER_THREAD = 4;
  private static final int STRIPES_PER_THREAD = 2;

  private final IndexRows index;
  private final int threads;
  private final double cellsPerRow;
  private final Queue<ByteAccumulator> idle = new ConcurrentLinkedQueue<>();

  private final Queue<long[]> zeroed = new ConcurrentLinkedQueue<>();

  /** Builds on all cores. */
  public HistogramBuilder(GHistIndexMatrix index) {
    this(index, Runtime.getRuntime().availableProcessors());
  }

  /** Builds on at most so many threads, the caller's included. */
  public HistogramBuilder(GHistIndexMatrix index, int threads) {
    this(new IndexRows(index), threads);
  }

  HistogramBuilder(IndexRows rows, int threads) {
    index = rows;
    this.threads = Job.checkThreads(threads);
    GHistIndexMatrix matrix = rows.index;
    cellsPerRow =
        matrix.layout() == Layout.DENSE
            ? matrix.features()
            : 1 + (double) matrix.entries() / Math.max(1, matrix.rows());
  }

  /** Returns the histogram of all rows. */
  public GradientHistogram build(Gradients gradients) {
    return build(gradients, IntStream.range(0, gradients.rows()).toArray());
  }

  /** Returns the histogram of some rows, which may repeat. Ascending rows are the fastest. */
  public GradientHistogram build(Gradients gradients, int[] rows) {
    return build(gradients, rows, 0, rows.length);
  }

  /** Returns the histogram of the rows at the places {@code from} up to {@code to} of an array. */
  public GradientHistogram build(Gradients gradients, int[] rows, int from, int to) {
    if (gradients.rows() != index.index.rows()) {
      throw new IllegalArgumentException(
          "the index has "
              + index.index.rows()
              + " rows, but there are "
              + gradients.rows()
              + " gradients");
    }
    Objects.checkFromToIndex(from, to, rows.length);
    for (int i = from; i < to; i++) {
      Objects.checkIndex(rows[i], gradients.rows());
    }
    return build(gradients, rows, List.of(new Range(from, to)), new Job(threads, (_, _) -> {}))
        .getFirst();
  }

  /** Returns the histograms of some nodes. If there are several, the rows of each must ascend. */
  List<GradientHistogram> build(Gradients gradients, int[] rows, List<Range> nodes, Job job) {
    List<long[]> sums =
        !gradients.fine && Sweep.suits(index, nodes, STRIPES_PER_THREAD * threads)
            ? sumInStripes(gradients, rows, nodes, job)
            : sumInPieces(gradients, rows, nodes, job);
    List<GradientHistogram> histograms =
        sums.stream().map(each -> new GradientHistogram(index.offsets, gradients, each)).toList();
    if (index.index.layout() == Layout.SPARSE) {
      job.forEach(histograms.size(), node -> fillUnstoredBins(histograms.get(node)));
    }
    return histograms;
  }

  /** A task takes a piece of one node. */
  private List<long[]> sumInPieces(Gradients gradients, int[] rows, List<Range> nodes, Job job) {
    long all = nodes.stream().mapToLong(Range::size).sum();
    double cells =
        Math.max(
            Math.min(all * cellsPerRow / (TASKS_PER_THREAD * threads), MAX_CELLS),
            (double) Math.max(MIN_CELLS, CELLS_PER_BIN * index.offsets[index.features()]));
    Pieces pieces = Pieces.of(nodes, cells / cellsPerRow);
    long[][] sums = new long[pieces.nodes().length][];
    pieces.forEach(
        job,
        (node, number, piece) -> {
          sums[number] = zeros(number == 0 || pieces.nodes()[number - 1] != node);
          add(gradients, rows, piece, sums[number]);
        });
    return merge(pieces.nodes(), sums, job);
  }

  /** A task takes a stripe of the index, for all nodes. */
  private List<long[]> sumInStripes(Gradients gradients, int[] rows, List<Range> nodes, Job job) {
    int stripes = STRIPES_PER_THREAD * threads;
    long[][] sums = new long[nodes.size() * stripes][];
    job.forEach(
        stripes,
        stripe -> {
          List<ByteAccumulator> accumulators = new ArrayList<>();
          List<long[]> own = new ArrayList<>();
          for (int node = 0; node < nodes.size(); node++) {
            accumulators.add(accumulator());
            own.add(zeros(stripe == 0));
            sums[node * stripes + stripe] = own.getLast();
          }
          new Sweep(index, accumulators)
              .add(
                  gradients.packed,
                  rows,
                  nodes,
                  new Range(0, gradients.rows()).piece(stripe, stripes),
                  own,
                  job);
          idle.addAll(accumulators);
        });
    return merge(
        IntStream.range(0, sums.length).map(number -> number / stripes).toArray(), sums, job);
  }

  /** A node's first sums become its histogram, and the others come back to be used again. */
  private long[] zeros(boolean first) {
    long[] spare = first ? null : zeroed.poll();
    return spare != null ? spare : new long[2 * index.offsets[index.features()] + 2];
  }

  private ByteAccumulator accumulator() {
    return Objects.requireNonNullElseGet(idle.poll(), () -> new ByteAccumulator(index));
  }

  /** Adds the sums of each node's pieces to its first, and returns those. */
  private List<long[]> merge(int[] nodes, long[][] sums, Job job) {
    List<long[]> merged = new ArrayList<>();
    for (int piece = 0; piece < nodes.length; piece++) {
      if (nodes[piece] == merged.size()) {
        merged.add(sums[piece]);
      }
    }
    int further = nodes.length - merged.size();
    if (further > 0) {
      Pieces.of(List.of(new Range(0, sums[0].length)), (double) MERGED_PER_TASK / further)
          .forEach(
              job,
              (_, _, stretch) -> {
                for (int piece = 1; piece < nodes.length; piece++) {
                  if (nodes[piece] == nodes[piece - 1]) {
                    move(sums[piece], merged.get(nodes[piece]), stretch);
                  }
                }
              });
    }
    for (int piece = 1; piece < nodes.length; piece++) {
      if (nodes[piece] == nodes[piece - 1]) {
        zeroed.add(sums[piece]);
      }
    }
    return merged;
  }

  private static void move(long[] source, long[] target, Range stretch) {
    for (int i = stretch.from(), to = stretch.to(); i < to; i++) {
      target[i] += source[i];
      source[i] = 0;
    }
  }

  private void add(Gradients gradients, int[] rows, Range piece, long[] sums) {
    if (gradients.fine || !index.areBytes()) {
      new CodeAccumulator(index).add(gradients.packed, rows, piece, sums);
      return;
    }
    ByteAccumulator accumulator = accumulator();
    accumulator.add(gradients.packed, rows, piece, sums);
    accumulator.flush(sums);
    idle.add(accumulator);
  }

  /** The rows without an entry are in that bin, and the entries that have its code are missing. */
  private void fillUnstoredBins(GradientHistogram histogram) {
    for (int f = 0; f < index.features(); f++) {
      int bin = index.index.unstoredBin(f);
      for (int which = 0; bin != GHistIndexMatrix.MISSING && which < 2; which++) {
        histogram.sums[2 * (index.offsets[f] + bin) + which] = histogram.rest(f, which);
      }
    }
  }
}
