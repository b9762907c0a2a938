package io.ghist;

import io.ghist.data.Column;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import io.ghist.support.ProgressListener;
import java.util.List;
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

  /** Returns each feature's cuts as keys of its column, and reports those that collide there. */
  static long[][] keysFor(HistogramCuts cuts, List<Column> columns, ProgressListener listener) {
    long[][] keys = new long[columns.size()][];
    for (int f = 0; f < keys.length; f++) {
      FeatureCuts feature = cuts.feature(f);
      Column column = columns.get(f);
      keys[f] = feature.keysFor(column.type());
      int collisions = column.type().valueType() == feature.type() ? 0 : collisions(keys[f]);
      if (collisions > 0) {
        listener.warning(
            "column '%s' is %s, in which %d of its %s cuts equal the cut before; the bins between them keep their numbers and stay empty"
                .formatted(column.name(), column.type(), collisions, feature.type()));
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
