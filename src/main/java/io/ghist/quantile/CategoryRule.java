package io.ghist.quantile;

import io.ghist.data.Categories;
import io.ghist.index.FeatureCuts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Which categories get a bin: all if they fit, and else the heaviest, with one bin for the rest.
 */
public final class CategoryRule {
  /** A categorical feature, and the weight in each of its bins. */
  public record Choice(FeatureCuts feature, long[] binWeights) {}

  private CategoryRule() {}

  /**
   * Takes the distinct values of a column, with their weights.
   *
   * @param ordered whether to keep their order, rather than to sort them by their UTF-8 bytes
   */
  public static Choice choose(
      String name, List<String> texts, long[] weights, boolean ordered, int maxBins) {
    Comparator<Integer> order =
        ordered
            ? Comparator.naturalOrder()
            : Comparator.comparing(texts::get, Categories.UTF_8_ORDER);
    List<Integer> kept =
        IntStream.range(0, texts.size()).boxed().collect(Collectors.toCollection(ArrayList::new));
    boolean other = kept.size() > maxBins;
    if (other) {
      kept.sort(Comparator.comparingLong((Integer value) -> -weights[value]).thenComparing(order));
      kept = kept.subList(0, maxBins - 1);
    }
    kept.sort(order);
    FeatureCuts feature = new FeatureCuts(name, kept.stream().map(texts::get).toList(), other);
    long[] binWeights =
        Arrays.copyOf(kept.stream().mapToLong(value -> weights[value]).toArray(), feature.bins());
    binWeights[binWeights.length - 1] +=
        Arrays.stream(weights).sum() - Arrays.stream(binWeights).sum();
    return new Choice(feature, binWeights);
  }
}
