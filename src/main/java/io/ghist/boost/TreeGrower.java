package io.ghist.boost;

import static java.util.Objects.requireNonNull;

import io.ghist.support.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Grows trees on one index, many nodes at a time. Of two siblings only the one with fewer rows is
 * summed up, and the other's histogram is their parent's less that one.
 */
final class TreeGrower {
  /** So many bins' histograms grow together. With many bins a tree thus grows depth first. */
  private static final int BINS_AT_ONCE = 1 << 22;

  private static final int BINS_PER_TASK = 1 << 12;
  private static final int SCORED_ROWS = 1 << 15;

  /** A node while its tree grows, with its sums in the gradients' steps. */
  private static final class Node {
    final Range rows;
    final int depth;
    final long gradient;
    final long hessian;
    @Nullable GradientHistogram histogram;
    @Nullable Split split;
    List<Node> children = List.of();

    Node(Range rows, int depth, long gradient, long hessian) {
      this.rows = rows;
      this.depth = depth;
      this.gradient = gradient;
      this.hessian = hessian;
    }
  }

  private record Reached(Range rows, double value) {}

  private final IndexRows index;
  private final Settings settings;
  private final Job job;
  private final HistogramBuilder histograms;
  private final RowPartition partition;

  TreeGrower(IndexRows index, Settings settings, Job job) {
    this.index = index;
    this.settings = settings;
    this.job = job;
    histograms = new HistogramBuilder(index, job.threads());
    partition = new RowPartition(index);
  }

  /**
   * Grows a tree on some features, and adds it to the scores of the rows that it grew on.
   *
   * @param rows starts with {@code count} ascending rows, which it reorders
   */
  Tree grow(Gradients gradients, int[] rows, int count, int[] features, double[] scores) {
    Range all = new Range(0, count);
    GradientHistogram histogram = histograms.build(gradients, rows, List.of(all), job).getFirst();
    long[] sums = histogram.sums;
    Node root = new Node(all, 0, sums[sums.length - 2], sums[sums.length - 1]);
    root.histogram = histogram;
    List<Node> open = new ArrayList<>(List.of(root));
    int atOnce = Math.max(1, BINS_AT_ONCE / index.offsets[index.features()]);
    while (!open.isEmpty()) {
      List<Node> last = open.subList(Math.max(0, open.size() - atOnce), open.size());
      List<Node> batch = List.copyOf(last);
      last.clear();
      open.addAll(sumChildren(split(batch, rows, features), gradients, rows));
      batch.forEach(node -> node.histogram = null);
    }
    List<Reached> leaves = new ArrayList<>();
    Tree tree = finish(root, gradients, leaves);
    addToScores(leaves, rows, scores);
    return tree;
  }

  /**
   * Gives children to the nodes that gain by it, and returns those whose children may split too.
   */
  private List<Node> split(List<Node> batch, int[] rows, int[] features) {
    SplitFinder[] finders = search(batch, features);
    int[] gaining =
        IntStream.range(0, finders.length).filter(i -> finders[i].best() != null).toArray();
    List<Node> parents = Arrays.stream(gaining).mapToObj(batch::get).toList();
    List<SplitFinder.Found> found =
        Arrays.stream(gaining).mapToObj(i -> requireNonNull(finders[i].best())).toList();
    int[] middles =
        partition.divide(
            rows,
            parents.stream().map(node -> node.rows).toList(),
            found.stream().map(SplitFinder.Found::split).toList(),
            job);
    for (int i = 0; i < middles.length; i++) {
      Node node = parents.get(i);
      SplitFinder.Found left = found.get(i);
      node.split = left.split();
      node.children =
          List.of(
              new Node(
                  new Range(node.rows.from(), middles[i]),
                  node.depth + 1,
                  left.leftGradient(),
                  left.leftHessian()),
              new Node(
                  new Range(middles[i], node.rows.to()),
                  node.depth + 1,
                  node.gradient - left.leftGradient(),
                  node.hessian - left.leftHessian()));
    }
    return parents.stream().filter(node -> node.depth + 1 < settings.depth()).toList();
  }

  private SplitFinder[] search(List<Node> batch, int[] features) {
    int tasks =
        Math.clamp(
            index.offsets[index.features()] / BINS_PER_TASK,
            1,
            Math.min(features.length, 4 * job.threads()));
    SplitFinder[] finders = new SplitFinder[batch.size() * tasks];
    job.forEach(
        finders.length,
        task -> {
          SplitFinder finder =
              new SplitFinder(
                  requireNonNull(batch.get(task / tasks).histogram), index.index.cuts(), settings);
          Range share = new Range(0, features.length).piece(task % tasks, tasks);
          for (int i = share.from(); i < share.to(); i++) {
            finder.consider(features[i]);
          }
          finders[task] = finder;
        });
    SplitFinder[] best = new SplitFinder[batch.size()];
    Arrays.setAll(
        best,
        node ->
            Arrays.stream(finders, node * tasks, (node + 1) * tasks)
                .reduce(SplitFinder::better)
                .orElseThrow());
    return best;
  }

  /** Gives the children their histograms, at the cost of their parents', and returns them. */
  private List<Node> sumChildren(List<Node> parents, Gradients gradients, int[] rows) {
    List<List<Node>> bySize =
        parents.stream()
            .map(node -> node.children)
            .map(
                pair ->
                    pair.getFirst().rows.size() <= pair.getLast().rows.size()
                        ? pair
                        : pair.reversed())
            .toList();
    List<GradientHistogram> smaller =
        histograms.build(
            gradients, rows, bySize.stream().map(pair -> pair.getFirst().rows).toList(), job);
    job.forEach(
        parents.size(),
        i -> {
          GradientHistogram rest = requireNonNull(parents.get(i).histogram);
          rest.subtract(smaller.get(i));
          bySize.get(i).getFirst().histogram = smaller.get(i);
          bySize.get(i).getLast().histogram = rest;
        });
    return bySize.stream().flatMap(List::stream).toList();
  }

  private Tree finish(Node node, Gradients gradients, List<Reached> leaves) {
    if (node.split != null) {
      return new Tree.Branch(
          node.split,
          finish(node.children.getFirst(), gradients, leaves),
          finish(node.children.getLast(), gradients, leaves));
    }
    double curvature = node.hessian * gradients.hessianStep + settings.lambda();
    double value =
        node.hessian == 0
            ? 0
            : -settings.learningRate() * node.gradient * gradients.gradientStep / curvature;
    leaves.add(new Reached(node.rows, value));
    return new Tree.Leaf(value);
  }

  /** A task takes a stretch of the scores that fits the cache, and each leaf's rows within it. */
  private void addToScores(List<Reached> leaves, int[] rows, double[] scores) {
    int tasks = Math.clamp(scores.length / (SCORED_ROWS + 64L * leaves.size()), 1, scores.length);
    job.forEach(
        tasks,
        task -> {
          Range stretch = new Range(0, scores.length).piece(task, tasks);
          for (Reached leaf : leaves) {
            int end = leaf.rows.firstAtLeast(stretch.to(), rows);
            for (int i = leaf.rows.firstAtLeast(stretch.from(), rows); i < end; i++) {
              scores[rows[i]] += leaf.value;
            }
          }
        });
  }
}
