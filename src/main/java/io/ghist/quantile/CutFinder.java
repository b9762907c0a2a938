package io.ghist.quantile;

import io.ghist.compute.Answer;
import io.ghist.compute.Input;
import io.ghist.compute.Query;
import io.ghist.compute.Session;
import io.ghist.compute.Tuning;
import io.ghist.index.FeatureCuts;
import io.ghist.support.Job;
import io.ghist.support.Phase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds every feature's exact cuts. A back end sorts the short features whole, and answers rounds
 * of queries about the long ones.
 */
public final class CutFinder {
  /**
   * What the search found for each feature.
   *
   * @param hitCounts the rows in each bin; null if the input has weights, which were counted
   *     instead
   */
  public record Result(List<FeatureCuts> cuts, long @Nullable [][] hitCounts) {}

  /** Features share rounds until their answers hold about this many buckets and keys. */
  private static final long ROUND_ENTRIES = 1 << 23;

  /** Progress is reported this many times at most, since the threads take turns at it. */
  private static final int PROGRESS_STEPS = 512;

  private final Session session;
  private final Input input;
  private final int maxBins;
  private final Job job;
  private final Tuning tuning;
  private final IntFunction<AbsentZeros> zeros;
  private final FeatureCuts[] cuts;
  private final long[][] binWeights;
  private final int progressStep;

  private CutFinder(Session session, Input input, int maxBins, Job job) {
    this.session = session;
    this.input = input;
    this.maxBins = maxBins;
    this.job = job;
    tuning = session.tuning();
    zeros = AbsentZeros.of(input, session, job);
    cuts = new FeatureCuts[input.count()];
    binWeights = new long[input.count()][];
    progressStep = Math.ceilDiv(input.count(), PROGRESS_STEPS);
  }

  /** Returns the cuts of each feature of the input that the session has open. */
  public static Result find(Session session, Input input, int maxBins, Job job) {
    job.begin(Phase.CUTS, input.count());
    return new CutFinder(session, input, maxBins, job).findAll();
  }

  private Result findAll() {
    long limit = Math.min(Math.max(tuning.wholeRows(), 16L * maxBins), Refinement.MAX_GATHERED);
    int[] shortOnes =
        IntStream.range(0, cuts.length).filter(f -> session.entries(f) <= limit).toArray();
    int[] longOnes =
        IntStream.range(0, cuts.length).filter(f -> session.entries(f) > limit).toArray();
    if (shortOnes.length > 0) {
      session.sort(shortOnes, (f, column) -> keep(f, Found.of(column, zeros.apply(f), maxBins)));
    }
    if (longOnes.length > 0) {
      search(longOnes);
    }
    return new Result(Arrays.asList(cuts), input.weighted() ? null : binWeights);
  }

  private void search(int[] features) {
    long largestAnswer = Math.max(Math.max(tuning.slots(), tuning.gatherRows()), 16L * maxBins);
    int group =
        Math.clamp(ROUND_ENTRIES / Math.min(input.rows(), largestAnswer), 1, features.length);
    if (tuning.independentFeatures()) {
      // A column that one thread takes through all its rounds stays in that core's cache.
      AtomicInteger next = new AtomicInteger();
      job.forEach(
          Math.min(job.threads(), Math.min(features.length, 4 * group)),
          _ -> {
            for (int i = next.getAndIncrement(); i < features.length; i = next.getAndIncrement()) {
              searchTogether(features, i, i + 1);
            }
          });
    } else {
      for (int from = 0; from < features.length; from += group) {
        searchTogether(features, from, Math.min(features.length, from + group));
      }
    }
  }

  private void searchTogether(int[] features, int from, int to) {
    List<FeatureSearch> open = new ArrayList<>();
    for (int i = from; i < to; i++) {
      int f = features[i];
      open.add(new FeatureSearch(input, f, session.entries(f), zeros.apply(f), maxBins, tuning));
    }
    while (!open.isEmpty()) {
      List<Query> round = new ArrayList<>(open.size());
      for (FeatureSearch search : open) {
        round.add(search.query());
      }
      List<Answer> answers = session.answer(round);
      job.forEach(
          open.size(),
          i ->
              open.get(i)
                  .accept(answers.get(i))
                  .ifPresent(found -> keep(round.get(i).feature(), found)));
      open.removeIf(search -> cuts[search.query().feature()] != null);
    }
  }

  private void keep(int feature, Found found) {
    cuts[feature] =
        new FeatureCuts(input.name(feature), input.type(feature).valueType(), found.cuts());
    binWeights[feature] = found.binWeights();
    if (feature % progressStep == 0) {
      job.advance(Math.min(progressStep, cuts.length - feature));
    }
  }
}
