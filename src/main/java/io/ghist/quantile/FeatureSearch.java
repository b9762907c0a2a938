package io.ghist.quantile;

import static java.util.Objects.requireNonNull;

import io.ghist.compute.Answer;
import io.ghist.compute.ChangeCheck;
import io.ghist.compute.Counts;
import io.ghist.compute.Grid;
import io.ghist.compute.Input;
import io.ghist.compute.KeyLists;
import io.ghist.compute.KeySort;
import io.ghist.compute.Query;
import io.ghist.compute.Selection;
import io.ghist.compute.Selector;
import io.ghist.compute.Tuning;
import io.ghist.support.HeadStart;
import io.ghist.support.Job;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rounds that find one long feature's cuts. A sample shapes a grid, a survey counts the keys in
 * its slots, and probes then divide just the cells that the rule looks at.
 */
final class FeatureSearch {
  /** With one repeat among this many sampled keys, many slots will hold a single value. */
  private static final int TIED = 16;

  private static final int MIN_REACH = 4;

  private final Input input;
  private final int feature;
  private final AbsentZeros zeros;
  private final Rule rule;

  private final Node root;
  private final Distribution distribution;
  private Tuning tuning;
  private Grid grid = Grid.SINGLE;
  private @Nullable Refinement refinement;
  private Query query;
  private Selector.@Nullable Request request;
  private boolean done;

  FeatureSearch(
      Input input, int feature, long entries, AbsentZeros zeros, Rule rule, Tuning tuning) {
    this.input = input;
    this.feature = feature;
    this.zeros = zeros;
    this.rule = rule;
    this.tuning = tuning;
    root = new Node(input.type(feature).keys(), entries);
    distribution = new Distribution(root);
    query = new Query.Sample(feature, Math.clamp(entries / 512, 256, 1024));
  }

  boolean isDone() {
    return done;
  }

  /** Returns the question that awaits its answer. */
  Query query() {
    return query;
  }

  /** Returns what might spare the rounds after the sample, unless that has shown ties. */
  Selector.@Nullable Request request() {
    return request;
  }

  /** Returns the result if the rule needs no more than these values. If not, the rounds go on. */
  Optional<Found> accept(Selection selection) {
    Node selected = new Node(root.keys(), root.rows());
    selected.divide(new Division.Selected(selection), selection.sizes(), 0, selection.cells());
    Distribution values = new Distribution(selected);
    Starts bins = rule.bins(values);
    done = values.isSettled();
    return done ? Optional.of(bins.found()) : Optional.empty();
  }

  /** Returns the result if this answer completes it, and moves to the next question if not. */
  Optional<Found> accept(Answer answer, Job job) {
    if (query instanceof Query.Sample) {
      survey(answer.lists());
      return Optional.empty();
    }
    if (refinement == null) {
      Counts counts = answer.counts();
      if (zeros.weight() > 0) {
        zeros.addTo(counts, grid.slotOf(zeros.key()));
      }
      root.divide(new Division.Slots(counts, grid), counts.masses(), 0, grid.slots());
    } else {
      HeadStart.of(Refinement.class).run(() -> refine(answer, job));
    }
    return applyRule();
  }

  private void refine(Answer answer, Job job) {
    if (!requireNonNull(refinement).accept(answer, job)) {
      throw ChangeCheck.changed(input.name(feature));
    }
  }

  private void survey(KeyLists sample) {
    int count = Math.min(sample.sizes()[0], sample.keys().length);
    long present = root.rows() * count / sample.keys().length;
    tuning = tuning.forFeature(present, rule instanceof Rule.Quantiles ? rule.maxBins() : 0);
    long[] keys = Arrays.copyOf(sample.keys(), count + 1);
    if (zeros.weight() > 0) {
      // In a slot of their own they are known for one value without a probe.
      keys[count++] = zeros.key();
    }
    new KeySort(keys, new long[0]).sort(0, count);
    int repeats = 0;
    for (int i = 1; i < count; i++) {
      repeats += keys[i] == keys[i - 1] ? 1 : 0;
    }
    boolean tied = repeats * TIED >= count || zeros.weight() > 0 || rule instanceof Rule.EachValue;
    grid = Grid.fit(keys, count, root.keys(), tied ? tuning.trackedSlots() : tuning.slots());
    query = new Query.Survey(feature, grid, zeros.weight() > 0 || (tied && !grid.hasSlotPerKey()));
    if (!tied && !zeros.weighted()) {
      // The share of equal pairs in the sample gives the usual size of a tie. This is twice that.
      long reach = MIN_REACH + 4 * present * (repeats + 1) / ((long) count * count);
      request = new Selector.Request(feature, grid, (int) Math.min(reach, Integer.MAX_VALUE));
    }
  }

  private Optional<Found> applyRule() {
    Starts bins = rule.bins(distribution);
    done = distribution.isSettled();
    if (done) {
      return Optional.of(bins.found());
    }
    refinement =
        new Refinement(feature, grid, distribution.takeWanted(), zeros, tuning, bins.count());
    query = refinement.probe();
    return Optional.empty();
  }
}
