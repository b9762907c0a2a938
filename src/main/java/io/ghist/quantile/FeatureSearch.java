package io.ghist.quantile;

import static java.util.Objects.requireNonNull;

import io.ghist.compute.Answer;
import io.ghist.compute.Grid;
import io.ghist.compute.KeyLists;
import io.ghist.compute.Query;
import io.ghist.compute.Tuning;
import io.ghist.data.Column;
import io.ghist.support.GHistException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rounds that find one feature's cuts. A sample shapes a grid, a survey counts the keys in its
 * slots, and probes then divide just the cells that the rule looks at. A short column is gathered
 * whole instead.
 */
final class FeatureSearch {
  /** With one repeat among this many sampled keys, many slots will hold a single value. */
  private static final int TIED = 16;

  private final int feature;
  private final Column column;
  private final int maxBins;
  private final Tuning tuning;
  private final Node root;
  private final Distribution distribution;
  private Grid grid = Grid.SINGLE;
  private @Nullable Refinement refinement;
  private @Nullable Query query;
  private long[] cuts = {};
  private long[] binWeights = {};

  FeatureSearch(int feature, Column column, int maxBins, Tuning tuning) {
    this.feature = feature;
    this.column = column;
    this.maxBins = maxBins;
    this.tuning = tuning;
    long rows = column.rows();
    root = new Node(column.type().keys(), rows);
    distribution = new Distribution(root);
    if (rows <= Math.min(Math.max(tuning.wholeRows(), 16L * maxBins), Refinement.MAX_GATHERED)) {
      refine(List.of(root));
    } else {
      query = new Query.Sample(feature, Math.clamp(rows / 512, 256, 1024));
    }
  }

  boolean isDone() {
    return query == null;
  }

  /** Returns the next question, until the search is done. */
  Query query() {
    return requireNonNull(query);
  }

  /** Returns the keys of the cuts, once the search is done. */
  long[] cuts() {
    return cuts;
  }

  /** Returns the weight in each bin, once the search is done. */
  long[] binWeights() {
    return binWeights;
  }

  void accept(Answer answer) {
    switch (query()) {
      case Query.Sample _ -> survey(answer.lists());
      case Query.Survey _ -> {
        Division slots = new Division.Slots(answer.counts(), grid);
        root.divide(slots, answer.counts().masses(), 0, grid.slots());
        applyRule();
      }
      case Query.Probe _ -> {
        if (!requireNonNull(refinement).accept(answer)) {
          throw new GHistException(
              "column '" + column.name() + "' changed while it was being read");
        }
        applyRule();
      }
    }
  }

  private void survey(KeyLists sample) {
    long[] keys = sample.keys();
    int count = Math.min(sample.sizes()[0], keys.length);
    new KeySort(keys, sample.weights()).sort(0, count);
    int repeats = 0;
    for (int i = 1; i < count; i++) {
      repeats += keys[i] == keys[i - 1] ? 1 : 0;
    }
    boolean tied = repeats * TIED >= count;
    grid = Grid.fit(keys, count, root.keys(), tied ? tuning.trackedSlots() : tuning.slots());
    query = new Query.Survey(feature, grid, tied);
  }

  private void applyRule() {
    List<Cell> bins = CutRule.bins(distribution, maxBins);
    if (!distribution.isSettled()) {
      refine(distribution.takeWanted());
      return;
    }
    cuts = new long[Math.max(0, bins.size() - 1)];
    binWeights = new long[cuts.length + 1];
    long start = 0;
    for (int i = 0; i < cuts.length; i++) {
      Cell next = bins.get(i + 1);
      cuts[i] = next.key();
      binWeights[i] = next.start() - start;
      start = next.start();
    }
    binWeights[cuts.length] = distribution.weight() - start;
    query = null;
  }

  private void refine(List<Node> nodes) {
    refinement = new Refinement(feature, grid, nodes, tuning, maxBins);
    query = refinement.probe();
  }
}
