package io.ghist;

import static java.util.Objects.requireNonNull;

import io.ghist.compute.Binning;
import io.ghist.compute.Input;
import io.ghist.compute.SortedKeys;
import io.ghist.data.ColumnType;
import io.ghist.data.Unit;
import io.ghist.index.CategoryMatch;
import io.ghist.index.FeatureCuts;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Storage;
import io.ghist.support.ProgressListener;
import java.util.Arrays;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * What a back end searches for each feature: cuts as keys of the feature's column. The intervals
 * between those are a numeric feature's bins. A categorical feature gets an interval for each value
 * that has a bin and for each gap, and a list of the bin that each interval belongs to.
 */
final class Searches {
  private final HistogramCuts cuts;
  private final Input input;
  private final long[][] keys;
  private final int @Nullable [][] labels;

  /** Reports the cuts that collide in their column's type or unit. */
  Searches(Cutting cutting, Input input, ProgressListener listener) {
    this.input = input;
    cuts = cutting.cuts();
    keys = new long[input.count()][];
    int[][] categoryBins = cutting.vocabularies().isEmpty() ? null : new int[keys.length][];
    for (int f = 0; f < keys.length; f++) {
      FeatureCuts feature = cuts.feature(f);
      if (categoryBins != null && feature.isCategorical()) {
        categoryBins[f] = placeCategories(f, requireNonNull(cutting.vocabularies().get(f)));
      } else {
        keys[f] = placeCuts(feature, f, listener);
        if (categoryBins != null) {
          categoryBins[f] = new int[0];
        }
      }
    }
    labels = categoryBins;
  }

  Binning binning(Storage storage, boolean wantsHits) {
    return new Binning(keys, labels, storage, wantsHits);
  }

  /** Returns the bin of a sparse feature's cells that have no entry. */
  int absentBin(int feature) {
    if (!input.absentIsZero(feature)) {
      return GHistIndexMatrix.MISSING;
    }
    int interval = intervalOfZero(feature);
    return labels != null && labels[feature].length > 0 ? labels[feature][interval] : interval;
  }

  /**
   * Turns a back end's counts per interval into hit counts, and reports unknown categories.
   *
   * @param absent the number of cells without an entry
   */
  long[] hits(int f, long[] counted, long absent, ProgressListener listener) {
    FeatureCuts feature = cuts.feature(f);
    if (input.absentIsZero(f)) {
      counted[intervalOfZero(f)] += absent;
    }
    if (labels == null || !feature.isCategorical()) {
      // Bins above all that the column's type can hold were left out of the search.
      return counted.length < feature.bins() ? Arrays.copyOf(counted, feature.bins()) : counted;
    }
    long[] hits = new long[feature.bins()];
    int rest = feature.otherBin().orElse(GHistIndexMatrix.MISSING);
    long unknown = 0;
    for (int interval = 0; interval < counted.length; interval++) {
      int bin = labels[f][interval];
      unknown += bin == rest ? counted[interval] : 0;
      if (bin != GHistIndexMatrix.MISSING) {
        hits[bin] += counted[interval];
      }
    }
    // Cuts from this very input leave only the categories of weightless rows unseen.
    if (unknown > 0 && (rest == GHistIndexMatrix.MISSING || !input.weighted())) {
      listener.warning(
          "column '%s' has categories without a bin in %d of its rows, which %s"
              .formatted(
                  feature.name(),
                  unknown,
                  rest == GHistIndexMatrix.MISSING
                      ? "count as missing"
                      : "go to the bin for others"));
    }
    return hits;
  }

  private int intervalOfZero(int feature) {
    return SortedKeys.countAtMost(keys[feature], 0, input.zeroKey(feature));
  }

  private long[] placeCuts(FeatureCuts feature, int f, ProgressListener listener) {
    ColumnType type = input.type(f);
    // A column of another kind than its feature is one that holds no values.
    Unit unit =
        input.meaning(f) instanceof Unit own && own.kind() == feature.unit().kind()
            ? own
            : feature.unit();
    long[] placed = feature.keysFor(type, unit);
    if (type.valueType() != feature.type() || unit != feature.unit()) {
      int collisions = 0;
      for (int i = 1; i < placed.length; i++) {
        collisions += placed[i] == placed[i - 1] ? 1 : 0;
      }
      if (collisions > 0) {
        listener.warning(
            "column '%s' is %s, in which %d of its %s cuts equal the cut before; the bins between them keep their numbers and stay empty"
                .formatted(
                    feature.name(),
                    unit == Unit.NONE ? type : unit,
                    collisions,
                    unit == Unit.NONE ? feature.type() : feature.unit()));
      }
    }
    return placed;
  }

  /** Sets a categorical feature's keys, and returns the bin of each interval. */
  private int[] placeCategories(int f, Vocabulary values) {
    FeatureCuts feature = cuts.feature(f);
    CategoryMatch match = new CategoryMatch(feature, input.meaning(f), input.type(f).valueType());
    int rest = feature.otherBin().orElse(GHistIndexMatrix.MISSING);
    long[] bounds = new long[2 * values.keys().length];
    int[] intervals = new int[bounds.length + 1];
    Arrays.fill(intervals, rest);
    int count = 0;
    for (int i = 0; i < values.keys().length; i++) {
      OptionalInt bin = match.bin(values.texts().get(i));
      long key = values.keys()[i];
      if (bin.isPresent() && input.type(f).keys().contains(key)) {
        if (count == 0 || bounds[count - 1] != key) {
          bounds[count++] = key;
        }
        intervals[count] = bin.getAsInt();
        if (key < input.type(f).keys().high()) {
          bounds[count++] = key + 1;
        }
      }
    }
    keys[f] = Arrays.copyOf(bounds, count);
    return Arrays.copyOf(intervals, count + 1);
  }
}
