package io.ghist.quantile;

import io.ghist.compute.Answer;
import io.ghist.compute.Features;
import io.ghist.compute.Query;
import io.ghist.compute.Session;
import io.ghist.compute.Tuning;
import io.ghist.data.Column;
import io.ghist.index.FeatureCuts;
import io.ghist.support.Job;
import io.ghist.support.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Finds every feature's exact cuts by putting rounds of queries to a back end. */
public final class CutFinder {
  /** Features share rounds until their answers hold about this many buckets and keys. */
  private static final long ROUND_ENTRIES = 1 << 23;

  /**
   * What the search found for each feature.
   *
   * @param hitCounts the rows in each bin; null if the input has weights, which were counted
   *     instead
   */
  public record Result(List<FeatureCuts> cuts, long @Nullable [][] hitCounts) {}

  private final Session session;
  private final Features input;
  private final int maxBins;
  private final Job job;
  private final Tuning tuning;
  private final FeatureCuts[] found;
  private final long[][] binWeights;

  private CutFinder(Session session, Features input, int maxBins, Job job) {
    this.session = session;
    this.input = input;
    this.maxBins = maxBins;
    this.job = job;
    tuning = session.tuning();
    found = new FeatureCuts[input.count()];
    binWeights = new long[input.count()][];
  }

  /** Returns the cuts of each feature of the input that the session has open. */
  public static Result find(Session session, Features input, int maxBins, Job job) {
    job.begin(Phase.CUTS, input.count());
    return new CutFinder(session, input, maxBins, job).findAll();
  }

  private Result findAll() {
    long largestAnswer = Math.max(Math.max(tuning.slots(), tuning.gatherRows()), 16L * maxBins);
    long entries = Math.clamp(input.rows(), 1, largestAnswer);
    int group = Math.clamp(ROUND_ENTRIES / entries, 1, found.length);
    if (tuning.independentFeatures()) {
      // A column that one thread takes through all its rounds stays in that core's cache.
      AtomicInteger next = new AtomicInteger();
      job.forEach(
          Math.min(job.threads(), Math.min(found.length, 4 * group)),
          _ -> {
            for (int f = next.getAndIncrement(); f < found.length; f = next.getAndIncrement()) {
              findTogether(f, f + 1);
            }
          });
    } else {
      for (int from = 0; from < found.length; from += group) {
        findTogether(from, Math.min(found.length, from + group));
      }
    }
    return new Result(List.of(found), input.weighted() ? null : binWeights);
  }

  private void findTogether(int from, int to) {
    List<FeatureSearch> open = new ArrayList<>();
    for (int feature = from; feature < to; feature++) {
      open.add(new FeatureSearch(feature, input.get(feature).column(), maxBins, tuning));
    }
    while (!open.isEmpty()) {
      List<Query> round = new ArrayList<>(open.size());
      for (FeatureSearch search : open) {
        round.add(search.query());
      }
      List<Answer> answers = session.answer(round);
      job.forEach(open.size(), i -> accept(open.get(i), answers.get(i)));
      open.removeIf(FeatureSearch::isDone);
      job.advance(round.size() - open.size());
    }
  }

  private void accept(FeatureSearch search, Answer answer) {
    int feature = search.query().feature();
    search.accept(answer);
    if (search.isDone()) {
      Column column = input.get(feature).column();
      found[feature] = new FeatureCuts(column.name(), column.type().valueType(), search.cuts());
      binWeights[feature] = search.binWeights();
    }
  }
}
