package io.ghist;

import io.ghist.compute.Input;
import io.ghist.compute.Session;
import io.ghist.data.Categories;
import io.ghist.data.Unit;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.index.HitCounts;
import io.ghist.quantile.CategoryRule;
import io.ghist.quantile.CutFinder;
import io.ghist.support.Job;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A build's cuts, with what finding them taught about the input.
 *
 * @param hits the hit counts, if they came with the cuts
 * @param vocabularies the values of each categorical feature's column
 */
record Cutting(
    HistogramCuts cuts, @Nullable HitCounts hits, Map<Integer, Vocabulary> vocabularies) {
  /** Finds every feature's cuts or categories. */
  static Cutting find(Preparation prepared, Session session, int maxBins, Job job) {
    Input input = prepared.input;
    FeatureCuts[] features = new FeatureCuts[input.count()];
    long[][] weights = new long[input.count()][];
    Map<Integer, Vocabulary> vocabularies = new ConcurrentHashMap<>();
    new CutFinder(session, input, prepared.categorical, maxBins, job)
        .find(
            IntStream.range(0, input.count()).toArray(),
            (found, f) -> {
              if (prepared.categorical.get(f)) {
                Vocabulary values = Vocabulary.of(found, input, f);
                boolean ordered = input.meaning(f) instanceof Categories texts && texts.ordered();
                CategoryRule.Choice choice =
                    CategoryRule.choose(
                        input.name(f), values.texts(), found.binWeights(), ordered, maxBins);
                vocabularies.put(f, values);
                features[f] = choice.feature();
                weights[f] = choice.binWeights();
              } else {
                features[f] =
                    new FeatureCuts(
                        input.name(f),
                        input.type(f).valueType(),
                        (Unit) input.meaning(f),
                        found.cuts());
                weights[f] = found.binWeights();
              }
            });
    return new Cutting(
        new HistogramCuts(Arrays.asList(features), prepared.blanks),
        input.weighted() ? null : HitCounts.of(weights, input.rows(), job),
        vocabularies);
  }

  /** Takes saved cuts. Only numbers that serve as categories have to be looked through. */
  static Cutting reuse(HistogramCuts saved, Preparation prepared, Session session, Job job) {
    Input input = prepared.input;
    Map<Integer, Vocabulary> vocabularies = new ConcurrentHashMap<>();
    prepared.categorical.stream()
        .forEach(
            f -> {
              if (input.meaning(f) instanceof Categories dictionary) {
                vocabularies.put(f, Vocabulary.of(dictionary));
              }
            });
    int[] numbers =
        prepared.categorical.stream().filter(f -> !vocabularies.containsKey(f)).toArray();
    if (numbers.length > 0) {
      new CutFinder(session, input, prepared.categorical, GHist.DEFAULT_MAX_BINS, job)
          .find(numbers, (found, f) -> vocabularies.put(f, Vocabulary.withAbsent(found, input, f)));
    }
    return new Cutting(saved, null, vocabularies);
  }
}
