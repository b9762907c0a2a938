package io.ghist.boost;

import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Trees as arrays, which a block of rows goes down a level at a time. That takes no branch, and one
 * row's look need not wait for another's, as each does in {@link Tree#value}.
 */
final class FlatForest {
  static final int BLOCK = 128;

  /** Each split has a bit per bin, which must stay small beside the model. */
  private static final int MAX_BINS = 4096;

  private final int[] features;

  /** Where each tree starts. A node's children are neighbours, and a leaf is its own left child. */
  private final int[] roots;

  private final int[] depths;
  private final int[] lefts;
  private final int[] columns;
  private final double[] values;

  /** For each node so many words, with a bit for missing and then each bin that goes right. */
  private final int words;

  private final long[] rights;

  FlatForest(List<Tree> trees, HistogramCuts cuts) {
    BitSet used = new BitSet();
    trees.forEach(tree -> tree.forEachSplit(split -> used.set(split.feature())));
    features = used.stream().toArray();
    words = Math.ceilDiv(cuts.mostBins() + 1, Long.SIZE);
    roots = new int[trees.size()];
    depths = new int[trees.size()];
    lefts = new int[Math.toIntExact(nodes(trees))];
    columns = new int[lefts.length];
    values = new double[lefts.length];
    rights = new long[Math.multiplyExact(lefts.length, words)];
    for (int t = 0, next = 0; t < roots.length; t++) {
      roots[t] = next;
      next = place(trees.get(t), t, 0, next, next + 1, cuts);
    }
  }

  /**
   * Returns whether this is the quicker way. Every row's bin of every feature in use is read, which
   * in a sparse index takes a search each.
   */
  static boolean suits(List<Tree> trees, GHistIndexMatrix index) {
    int bins = index.cuts().mostBins();
    long nodes = nodes(trees);
    return bins <= MAX_BINS
        && index.rows() >= 4L * bins
        && nodes * bins <= Integer.MAX_VALUE
        && Math.min(index.features(), nodes / 2) <= 8L * trees.size();
  }

  /** Adds the trees in turn to the outputs of up to {@link #BLOCK} rows. */
  void add(GHistIndexMatrix index, int first, int count, double[][] scores) {
    int[] bins = new int[Math.max(1, features.length) * BLOCK];
    int[] nodes = new int[count];
    for (int column = 0; column < features.length; column++) {
      index.readColumn(features[column], first, count, nodes);
      System.arraycopy(nodes, 0, bins, column * BLOCK, count);
    }
    for (int t = 0; t < roots.length; t++) {
      Arrays.fill(nodes, roots[t]);
      for (int level = 0; level < depths[t]; level++) {
        descend(nodes, bins);
      }
      double[] output = scores[t % scores.length];
      for (int i = 0; i < count; i++) {
        output[first + i] += values[nodes[i]];
      }
    }
  }

  private void descend(int[] nodes, int[] bins) {
    for (int i = 0; i < nodes.length; i++) {
      int node = nodes[i];
      int bit = bins[columns[node] + i] + 1;
      nodes[i] = lefts[node] + (int) (rights[node * words + (bit >>> 6)] >>> bit & 1);
    }
  }

  /**
   * Puts a subtree's root at {@code node} and the rest from {@code free} on, and returns their end.
   */
  private int place(Tree tree, int number, int depth, int node, int free, HistogramCuts cuts) {
    if (!(tree instanceof Tree.Branch branch)) {
      lefts[node] = node;
      values[node] = ((Tree.Leaf) tree).value();
      depths[number] = Math.max(depths[number], depth);
      return free;
    }
    Split split = branch.split();
    lefts[node] = free;
    columns[node] = Arrays.binarySearch(features, split.feature()) * BLOCK;
    for (int bit = 0, bins = cuts.feature(split.feature()).bins(); bit <= bins; bit++) {
      rights[node * words + (bit >>> 6)] |= split.goesLeft(bit - 1) ? 0 : 1L << bit;
    }
    int end = place(branch.left(), number, depth + 1, free, free + 2, cuts);
    return place(branch.right(), number, depth + 1, free + 1, end, cuts);
  }

  private static long nodes(List<Tree> trees) {
    long[] splits = new long[1];
    trees.forEach(tree -> tree.forEachSplit(_ -> splits[0]++));
    return trees.size() + 2 * splits[0];
  }
}
