package io.ghist.quantile;

import static java.util.Objects.requireNonNull;

import io.ghist.compute.Answer;
import io.ghist.compute.Input;
import io.ghist.compute.Query;
import io.ghist.compute.Selector;
import io.ghist.compute.Session;
import io.ghist.compute.Tuning;
import io.ghist.support.Job;
import io.ghist.support.Phase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;

/**
 * Finds every feature's exact cuts. A back end sorts the short features whole, and answers rounds
 * of queries about the long ones.
 */
public final class CutFinder {

  /** Features share rounds until their answers hold about this many buckets and keys. */
  private static final long ROUND_ENTRIES = 1 << 23;

  /** A key in an answer, its weight, and the room to sort both. */
  private static final int BYTES_PER_ENTRY = 32;

  /** The cells that a search keeps around each cut until it ends. */
  private static final int BYTES_PER_BIN = 3000;

  private static final int PARTS_OF_MEMORY = 4;

  /** Progress is reported this many times at most, since the threads take turns at it. */
  private static final int PROGRESS_STEPS = 512;

  private final Session session;
  private final Input input;
  private final int maxBins;
  private final Job job;

  private final IntFunction<AbsentZeros> zeros;
  private final BitSet categorical;

  /** Prepares to search the input that a session has open. Categorical features keep each value. */
  public CutFinder(Session session, Input input, BitSet categorical, int maxBins, Job job) {
    this.session = session;
    this.input = input;
    this.categorical = categorical;
    this.maxBins = maxBins;
    this.job = job;

    zeros = AbsentZeros.of(input, session, job);
  }

  /** Gives the bins of each of some features to {@code taker}, on any of the job's threads. */
  public void find(int[] features, ObjIntConsumer<Found> taker) {
    job.begin(Phase.CUTS, features.length);
    int step = Math.ceilDiv(features.length, PROGRESS_STEPS);
    ObjIntConsumer<Found> counted =
        (found, feature) -> {
          taker.accept(found, feature);
          if (feature % step == 0) {
            job.advance(step);
          }
        };
    long limit = wholeRows();
    int[] shortOnes = Arrays.stream(features).filter(f -> session.entries(f) <= limit).toArray();
    int[] longOnes = Arrays.stream(features).filter(f -> session.entries(f) > limit).toArray();
    if (shortOnes.length > 0) {
      session.sort(
          shortOnes, (f, column) -> counted.accept(Found.of(column, zeros.apply(f), rule(f)), f));
    }
    if (longOnes.length > 0) {
      search(longOnes, counted);
    }
  }

  /** With few entries to a bin, a search would look at most of them, and out of order. */
  private long wholeRows() {
    Tuning tuning = session.tuning();
    long each = (long) BYTES_PER_ENTRY * job.threads();
    long wanted = 4L * tuning.slotsPerBin() * maxBins;
    long affordable = wanted > tuning.wholeRows() ? room(wanted * each) / each : 0;
    return Math.min(
        Math.max(Math.max(tuning.wholeRows(), 16L * maxBins), affordable), Refinement.MAX_GATHERED);
  }

  /** Returns how many of the wanted bytes the heap and the limit on memory can spare. */
  private long room(long bytes) {
    return Math.min(
        job.memory().share(bytes, PARTS_OF_MEMORY), Runtime.getRuntime().maxMemory() / 2);
  }

  private Rule rule(int feature) {
    return categorical.get(feature) ? new Rule.EachValue() : new Rule.Quantiles(maxBins);
  }

  private void search(int[] features, ObjIntConsumer<Found> taker) {
    long longest = Arrays.stream(features).mapToLong(session::entries).max().orElseThrow();
    Tuning best = session.tuning();
    Tuning limits = best.forFeature(longest, maxBins);
    long answer =
        Math.min(longest, Math.max(Math.max(limits.slots(), limits.gatherRows()), 16L * maxBins));
    long inRound = Math.clamp(ROUND_ENTRIES / answer, 1, features.length);
    long open =
        best.independentFeatures()
            ? Math.min(Math.min(features.length, job.threads()), 4 * inRound)
            : inRound;
    long bytesEach = BYTES_PER_ENTRY * answer + BYTES_PER_BIN * Math.min(maxBins, longest / 64);
    long room = room(open * bytesEach);
    int group = (int) Math.max(1, room / bytesEach);
    Tuning tuning = best.gatheringAtMost(room / BYTES_PER_ENTRY);
    if (tuning.independentFeatures()) {
      // A column that one thread takes through all its rounds stays in that core's cache.
      AtomicInteger next = new AtomicInteger();
      job.forEach(
          group,
          _ -> {
            for (int i = next.getAndIncrement(); i < features.length; i = next.getAndIncrement()) {
              searchTogether(features, i, i + 1, tuning, taker);
            }
          });
    } else {
      for (int from = 0; from < features.length; from += group) {
        searchTogether(features, from, Math.min(features.length, from + group), tuning, taker);
      }
    }
  }

  private void searchTogether(
      int[] features, int from, int to, Tuning tuning, ObjIntConsumer<Found> taker) {
    List<FeatureSearch> open = new ArrayList<>();
    for (int i = from; i < to; i++) {
      int f = features[i];
      open.add(new FeatureSearch(input, f, session.entries(f), zeros.apply(f), rule(f), tuning));
    }
    advance(open, taker);
    if (session instanceof Selector selector) {
      select(selector, open, taker);
    }
    while (!open.isEmpty()) {
      advance(open, taker);
    }
  }

  /** Runs one round, and drops the searches that it completes. */
  private void advance(List<FeatureSearch> open, ObjIntConsumer<Found> taker) {
    List<Query> round = new ArrayList<>(open.size());
    for (FeatureSearch search : open) {
      round.add(search.query());
    }
    List<Answer> answers = session.answer(round);
    job.forEach(
        open.size(),
        i ->
            open.get(i)
                .accept(answers.get(i), job)
                .ifPresent(found -> taker.accept(found, round.get(i).feature())));
    open.removeIf(FeatureSearch::isDone);
  }

  private void select(Selector selector, List<FeatureSearch> open, ObjIntConsumer<Found> taker) {
    List<FeatureSearch> untied = open.stream().filter(search -> search.request() != null).toList();
    List<Selector.Request> requests =
        untied.stream().map(search -> requireNonNull(search.request())).toList();
    selector.select(
        requests,
        maxBins,
        (selection, i) ->
            untied
                .get(i)
                .accept(selection)
                .ifPresent(found -> taker.accept(found, requests.get(i).feature())));
    open.removeIf(FeatureSearch::isDone);
  }
}
