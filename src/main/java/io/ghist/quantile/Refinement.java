package io.ghist.quantile;

import io.ghist.compute.Answer;
import io.ghist.compute.Counts;
import io.ghist.compute.Grid;
import io.ghist.compute.KeyLists;
import io.ghist.compute.KeySort;
import io.ghist.compute.Query;
import io.ghist.compute.Tuning;
import io.ghist.data.KeyRange;
import io.ghist.support.Job;
import java.util.Arrays;
import java.util.List;

/** One round's work on a feature: the probe that divides some nodes, and its answer's reading. */
final class Refinement {
  /** The most keys that one probe gathers by choice. */
  static final int MAX_GATHERED = 1 << 25;

  /** A node this small is always gathered, and a larger one gets at least this many buckets. */
  private static final int FEW = 16;

  private static final int KEYS_PER_TASK = 1 << 15;

  private final List<Node> nodes;
  private final AbsentZeros zeros;
  private final Query.Probe probe;

  /** Gathers the nodes if that is cheaper than another pass, and counts into them if not. */
  Refinement(int feature, Grid grid, List<Node> nodes, AbsentZeros zeros, Tuning tuning, int bins) {
    this.nodes = nodes;
    this.zeros = zeros;
    int count = nodes.size();
    long rows = 0;
    for (Node node : nodes) {
      rows += zeros.entriesIn(node);
    }
    long bucketBudget = Math.min(Math.max(tuning.buckets(), 8L * bins), MAX_GATHERED);
    long cheap = Math.max(tuning.gatherRows(), 2 * bucketBudget);
    boolean gatherAll = rows <= Math.min(cheap, MAX_GATHERED);
    long[] low = new long[count];
    long[] high = new long[count];
    int[] shift = new int[count];
    int[] offset = new int[count];
    int buckets = 0;
    int keys = 0;
    for (int r = 0; r < count; r++) {
      Node node = nodes.get(r);
      low[r] = node.keys().low();
      high[r] = node.keys().high();
      long entries = zeros.entriesIn(node);
      if (gatherAll || entries <= FEW) {
        shift[r] = Query.Probe.GATHER;
        offset[r] = keys;
        keys = Math.addExact(keys, (int) entries);
      } else {
        double share = (double) entries / rows * bucketBudget;
        shift[r] = shiftFor(node.keys(), Math.max(FEW, (long) share));
        offset[r] = buckets;
        buckets = Math.addExact(buckets, (int) ((high[r] >> shift[r]) - (low[r] >> shift[r])) + 1);
      }
    }
    probe = new Query.Probe(feature, grid, low, high, shift, offset, buckets, keys);
  }

  Query.Probe probe() {
    return probe;
  }

  /**
   * Gives the nodes their cells, in the answer's own arrays. Returns whether each has the weight
   * that an earlier round found for it.
   */
  boolean accept(Answer answer, Job job) {
    KeyLists lists = answer.lists();
    long[] valueWeights =
        lists.weights().length > 0 ? lists.weights() : new long[lists.keys().length];
    int count = nodes.size();
    int tasks = Math.clamp(probe.keyCapacity() / KEYS_PER_TASK, 1, count);
    job.forEach(
        tasks,
        task ->
            divide(
                answer,
                valueWeights,
                (int) ((long) count * task / tasks),
                (int) ((long) count * (task + 1) / tasks)));
    return nodes.stream().allMatch(Node::addsUp);
  }

  private void divide(Answer answer, long[] valueWeights, int firstNode, int endNode) {
    Counts counts = answer.counts();
    KeyLists lists = answer.lists();
    KeySort sorter = new KeySort(lists.keys(), lists.weights());
    Division values = new Division.Values(lists.keys());
    for (int r = firstNode; r < endNode; r++) {
      Node node = nodes.get(r);
      int from = probe.offset()[r];
      int shift = probe.shift()[r];
      if (shift != Query.Probe.GATHER) {
        if (zeros.lieIn(node.keys())) {
          zeros.addTo(counts, probe.bucket(r, zeros.key()));
        }
        int to = probe.bucket(r, probe.high()[r]) + 1;
        node.divide(new Division.Strides(counts, from, shift), counts.masses(), from, to);
      } else {
        int to = from + Math.clamp(lists.sizes()[r], 0, (int) zeros.entriesIn(node));
        sorter.sort(from, to);
        int end = Ties.merge(lists.keys(), valueWeights, zeros.weighted(), from, to);
        if (zeros.lieIn(node.keys())) {
          divideWithZeros(node, lists.keys(), valueWeights, from, end);
        } else {
          node.divide(values, valueWeights, from, end);
        }
      }
    }
  }

  /** Returns the least shift that leaves about {@code buckets} or fewer. */
  private static int shiftFor(KeyRange keys, long buckets) {
    int widthBits = 64 - Long.numberOfLeadingZeros(keys.high() - keys.low());
    return Math.max(0, widthBits - (63 - Long.numberOfLeadingZeros(buckets)));
  }

  /** The shared arrays have no room for one more value, so this node gets its own. */
  private void divideWithZeros(Node node, long[] keys, long[] weights, int from, int to) {
    long[] ownKeys = Arrays.copyOfRange(keys, from, to + 1);
    long[] ownWeights = Arrays.copyOfRange(weights, from, to + 1);
    int size = zeros.addTo(ownKeys, ownWeights, to - from);
    node.divide(new Division.Values(ownKeys), ownWeights, 0, size);
  }
}
