package io.ghist;

import io.ghist.compute.Input;
import io.ghist.data.Absent;
import io.ghist.data.ColumnType;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import io.ghist.support.ProgressListener;
import org.jspecify.annotations.Nullable;

/** Fits cuts to an input that they may not have come from. */
final class SavedCuts {
  private SavedCuts() {}

  /** Returns the cuts' own missing value, which the caller may repeat but not contradict. */
  static @Nullable Number missing(HistogramCuts cuts, @Nullable Number asked) {
    Number own = cuts.missing().orElse(null);
    if (asked != null && !asked.equals(own)) {
      throw new GHistException(
          "the saved cuts were made with %s, not with %s; leave the setting out"
              .formatted(own == null ? "no missing value" : "the missing value " + own, asked));
    }
    return own;
  }

  /** Returns the cuts' own meaning of an absent entry, on the same terms. */
  static Absent absent(HistogramCuts cuts, @Nullable Absent asked) {
    if (asked != null && asked != cuts.absent()) {
      throw new GHistException(
          "the saved cuts were made with absent entries as %s, not as %s; leave the setting out"
              .formatted(cuts.absent(), asked));
    }
    return cuts.absent();
  }

  /** Returns each feature's cuts as keys of its column, and reports those that collide there. */
  static long[][] keysFor(HistogramCuts cuts, Input input, ProgressListener listener) {
    long[][] keys = new long[input.count()][];
    for (int f = 0; f < keys.length; f++) {
      FeatureCuts feature = cuts.feature(f);
      ColumnType column = input.type(f);
      keys[f] = feature.keysFor(column);
      int collisions = column.valueType() == feature.type() ? 0 : collisions(keys[f]);
      if (collisions > 0) {
        listener.warning(
            "column '%s' is %s, in which %d of its %s cuts equal the cut before; the bins between them keep their numbers and stay empty"
                .formatted(feature.name(), column, collisions, feature.type()));
      }
    }
    return keys;
  }

  private static int collisions(long[] keys) {
    int count = 0;
    for (int i = 1; i < keys.length; i++) {
      count += keys[i] == keys[i - 1] ? 1 : 0;
    }
    return count;
  }
}
