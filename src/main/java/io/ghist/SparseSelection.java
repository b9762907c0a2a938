package io.ghist;

import io.ghist.compute.Session;
import io.ghist.compute.SparseFeatures;
import io.ghist.data.Absent;
import io.ghist.data.HostColumn;
import io.ghist.data.KeyRange;
import io.ghist.data.SparseEntries;
import io.ghist.data.SparseMatrix;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import io.ghist.support.ProgressListener;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which column of a matrix becomes which feature. The features come first, then the columns that
 * saved cuts do not know, then the reserved ones.
 */
final class SparseSelection {
  private final SparseMatrix matrix;
  private final IntFunction<String> names;
  private final int features;
  private final int unknown;

  SparseSelection(
      SparseMatrix source,
      Collection<Integer> reserved,
      @Nullable HistogramCuts saved,
      Scratch scratch,
      Job job) {
    if (saved != null) {
      for (FeatureCuts feature : saved.features()) {
        if (!isIndex(feature.name())) {
          throw new GHistException(
              "%s is sparse, with features named by their index, but the saved cuts are for columns such as '%s'"
                  .formatted(source.naming().source(), feature.name()));
        }
      }
    }
    features = saved != null ? saved.features().size() : source.columns() - reserved.size();
    int[] positions = new int[source.columns()];
    reserved.forEach(column -> positions[column] = -1);
    int next = saved != null ? features : 0;
    for (int column = 0; column < positions.length; column++) {
      if (positions[column] == 0) {
        int known = saved != null ? position(saved, source.name(column), column) : -1;
        positions[column] = known >= 0 ? known : next++;
      }
    }
    unknown = next - features;
    for (int column : reserved) {
      positions[column] = next++;
    }
    boolean moved = IntStream.range(0, positions.length).anyMatch(c -> positions[c] != c);
    matrix =
        moved ? new SparseEntries(source).renumber(positions, next, scratch.arena(), job) : source;
    names = saved != null ? feature -> saved.feature(feature).name() : matrix::name;
  }

  SparseFeatures features(
      IntFunction<KeyRange> missing, Absent absent, @Nullable HostColumn weights) {
    return new SparseFeatures(matrix, features, names, missing, absent, weights);
  }

  /** Reports the entries that are left out because the saved cuts do not know their columns. */
  void reportUnknown(Session session, ProgressListener listener) {
    int[] used =
        IntStream.range(features, features + unknown).filter(c -> session.entries(c) > 0).toArray();
    if (used.length > 0) {
      listener.warning(
          "the saved cuts lack %d of the columns, such as '%s'; entries left out: %d"
              .formatted(
                  used.length,
                  matrix.name(used[0]),
                  Arrays.stream(used).mapToLong(session::entries).sum()));
    }
  }

  /** Returns whether a name could be that of a matrix's column. */
  static boolean isIndex(String name) {
    boolean digits = !name.isEmpty();
    for (int i = 0; digits && i < name.length(); i++) {
      digits = Character.isDigit(name.charAt(i));
    }
    return digits;
  }

  /** Most columns are where they were, which takes no look into a large map. */
  private static int position(HistogramCuts saved, String name, int column) {
    return column < saved.features().size() && saved.feature(column).name().equals(name)
        ? column
        : saved.indexOf(name);
  }
}
