package io.ghist.index;

import io.ghist.data.Absent;
import io.ghist.support.Internal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The cuts of every feature, with the settings that decide what is missing. They apply to new data
 * by column name, or by position if they were read from another {@link Trainer}'s file. Immutable,
 * and independent of the index that they came with.
 */
public final class HistogramCuts {
  /** The most bins that a feature can have. */
  public static final int MAX_BINS = 1 << 24;

  private final List<FeatureCuts> features;
  private final Blanks blanks;
  private final long[] cutPtrs;
  private final @Nullable Foreign foreign;

  /** Made on first use, since it takes longer than all else here for a million features. */
  private volatile @Nullable Map<String, Integer> positions;

  /** Joins the cuts of features with distinct names. */
  @Internal
  public HistogramCuts(List<FeatureCuts> features, Blanks blanks) {
    this(features, blanks, null);
  }

  /** As above, for cuts that go by position unless {@code foreign} is null. */
  @Internal
  public HistogramCuts(List<FeatureCuts> features, Blanks blanks, @Nullable Foreign foreign) {
    if (features.isEmpty()) {
      throw new IllegalArgumentException("there are no features");
    }
    this.features = List.copyOf(features);
    this.blanks = blanks;
    this.foreign = foreign;
    cutPtrs = new long[features.size() + 1];
    for (int f = 0; f < features.size(); f++) {
      cutPtrs[f + 1] = cutPtrs[f] + features.get(f).bins();
    }
  }

  /** Returns these cuts, after checking that no name occurs twice. */
  @Internal
  public HistogramCuts checked() {
    var _ = positions();
    return this;
  }

  /** Returns the features, in the order of the index's columns. */
  public List<FeatureCuts> features() {
    return features;
  }

  /** Returns the feature at a position. */
  public FeatureCuts feature(int feature) {
    return features.get(feature);
  }

  /** Returns the position of the feature with this name, or -1. */
  public int indexOf(String name) {
    return positions().getOrDefault(name, -1);
  }

  /** Returns the number that is missing besides null and NaN, if there is one. */
  public Optional<Number> missing() {
    return Optional.ofNullable(blanks.number());
  }

  /** Returns the text that is missing, if there is one. */
  public Optional<String> missingText() {
    return Optional.ofNullable(blanks.text());
  }

  /** Returns what a cell is for which sparse input has no entry. */
  public Absent absent() {
    return blanks.absent();
  }

  @Internal
  public Blanks blanks() {
    return blanks;
  }

  /** Returns the origin of cuts that go by position, or null if they go by name. */
  @Internal
  public @Nullable Foreign foreign() {
    return foreign;
  }

  /** Returns the global bin of each feature's first bin, followed by the total number of bins. */
  public long[] cutPtrs() {
    return cutPtrs.clone();
  }

  /** Returns the global bin of a feature's local bin. */
  public long globalBin(int feature, int bin) {
    return cutPtrs[feature] + Objects.checkIndex(bin, feature(feature).bins());
  }

  /** Returns the number of bins of all features together. */
  public long totalBins() {
    return cutPtrs[features.size()];
  }

  /** Returns the most bins that any one feature has. */
  public int mostBins() {
    return IntStream.range(0, features.size())
        .map(f -> (int) (cutPtrs[f + 1] - cutPtrs[f]))
        .max()
        .orElseThrow();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HistogramCuts that
        && features.equals(that.features)
        && blanks.equals(that.blanks)
        && trainer() == that.trainer();
  }

  @Override
  public int hashCode() {
    return Objects.hash(features, blanks);
  }

  @Override
  public String toString() {
    return "HistogramCuts[" + features.size() + " features, " + totalBins() + " bins]";
  }

  private @Nullable Trainer trainer() {
    return foreign == null ? null : foreign.trainer();
  }

  private Map<String, Integer> positions() {
    Map<String, Integer> known = positions;
    if (known == null) {
      known = HashMap.newHashMap(features.size());
      for (FeatureCuts feature : features) {
        if (known.put(feature.name(), known.size()) != null) {
          throw new IllegalArgumentException("feature '" + feature.name() + "' occurs twice");
        }
      }
      positions = known;
    }
    return known;
  }
}
