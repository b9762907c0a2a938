package io.ghist.format;

import io.ghist.data.Absent;
import io.ghist.data.Unit;
import io.ghist.data.ValueType;
import io.ghist.index.Blanks;
import io.ghist.index.FeatureCuts;
import io.ghist.index.Foreign;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Trainer;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Collects the features of another trainer's file, which may come in any order and with gaps. */
final class NumberedCuts {
  /** Every feature takes memory, so one wild number must not call up billions. */
  private static final int MOST_UNLISTED = 1 << 22;

  private final Trainer trainer;
  private final ValueType type;
  private final NavigableMap<Integer, FeatureCuts> features = new TreeMap<>();

  NumberedCuts(Trainer trainer) {
    this.trainer = trainer;
    type = trainer.precision();
  }

  /** Adds a feature for which {@code x < cut} goes left. */
  void addCuts(int feature, DoubleStream cuts) {
    add(feature, numeric(feature, cuts.mapToLong(cut -> key(feature, cut))));
  }

  /** Adds a feature for which {@code x <= bound} goes left. Nothing lies beyond infinity. */
  void addBounds(int feature, DoubleStream bounds) {
    long infinity = type.widest().keys().high();
    LongStream keys = bounds.mapToLong(bound -> key(feature, bound));
    add(feature, numeric(feature, keys.filter(key -> key < infinity).map(key -> key + 1)));
  }

  /** Adds a feature whose values are the codes of so many categories. */
  void addCodes(int feature, int categories) {
    List<String> codes = IntStream.range(0, categories).mapToObj(Integer::toString).toList();
    add(feature, new FeatureCuts(Integer.toString(feature), codes, false));
  }

  HistogramCuts finish(String source, Absent absent) {
    int last = features.isEmpty() ? -1 : features.lastKey();
    if (last - features.size() >= MOST_UNLISTED) {
      throw new IllegalArgumentException(
          "feature %d lies too far beyond the %d that are listed".formatted(last, features.size()));
    }
    BitSet listed = new BitSet();
    features.keySet().forEach(listed::set);
    List<FeatureCuts> all =
        IntStream.rangeClosed(0, last)
            .mapToObj(f -> features.computeIfAbsent(f, _ -> numeric(f, LongStream.empty())))
            .toList();
    return new HistogramCuts(
        all, Blanks.parse(null, absent), new Foreign(trainer, source, listed::get));
  }

  private void add(int number, FeatureCuts feature) {
    if (number < 0) {
      throw new IllegalArgumentException("features are numbered from 0, not " + number);
    }
    if (features.put(number, feature) != null) {
      throw new IllegalArgumentException("feature " + number + " occurs twice");
    }
  }

  /** The trainers, too, sort what they are given and drop repeats. */
  private FeatureCuts numeric(int feature, LongStream keys) {
    return new FeatureCuts(
        Integer.toString(feature), type, Unit.NONE, keys.sorted().distinct().toArray());
  }

  private long key(int feature, double value) {
    if (Double.isNaN(value)) {
      throw new IllegalArgumentException("feature " + feature + " has a cut that is no number");
    }
    return type.key(value);
  }
}
