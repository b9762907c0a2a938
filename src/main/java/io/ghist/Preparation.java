package io.ghist;

import static java.util.Objects.requireNonNull;

import io.ghist.compute.Features;
import io.ghist.compute.Input;
import io.ghist.compute.Session;
import io.ghist.data.Absent;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.KeyConversion;
import io.ghist.data.KeyRange;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.data.ValueType;
import io.ghist.index.Carried;
import io.ghist.index.HistogramCuts;
import io.ghist.quantile.Weights;
import io.ghist.support.Job;
import io.ghist.support.ProgressListener;
import java.lang.foreign.Arena;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a build makes of a table and its settings before any back end sees them. */
final class Preparation {
  private static final long BITMAP_ROWS_PER_TASK = 1 << 22;

  final @Nullable Number missing;
  final Absent absent;
  final Input input;

  private final @Nullable HistogramCuts saved;
  private final Scratch scratch;
  private final Roles roles;
  private final @Nullable SparseSelection selection;

  Preparation(
      Table table, Options options, @Nullable HistogramCuts saved, Scratch scratch, Job job) {
    this.saved = saved;
    this.scratch = scratch;
    missing = saved == null ? options.missing() : SavedCuts.missing(saved, options.missing());
    absent =
        saved == null
            ? Objects.requireNonNullElse(options.absent(), Absent.ZERO)
            : SavedCuts.absent(saved, options.absent());
    roles = new Roles(table, options, saved, absent, scratch);
    HostColumn weights = weights(table.source(), job);
    SparseMatrix matrix = roles.matrix();
    if (matrix == null) {
      selection = null;
      input = new Features(denseFeatures(job), weights);
    } else {
      selection = new SparseSelection(matrix, roles.reservedInMatrix(), saved, scratch, job);
      Map<ValueType, KeyRange> byType = new EnumMap<>(ValueType.class);
      Stream.of(ValueType.values())
          .forEach(type -> byType.put(type, missingKeys(matrix.type(), type)));
      input =
          selection.features(
              f -> requireNonNull(byType.get(featureType(f, matrix.type()))), absent, weights);
    }
  }

  /** Reports what only a pass over the input shows. */
  void report(Session session, ProgressListener listener) {
    if (selection != null) {
      selection.reportUnknown(session, listener);
    }
  }

  /** Returns copies of the carried columns. */
  Map<Carried, HostColumn> copyCarried(Arena arena) {
    Map<Carried, HostColumn> copies = new EnumMap<>(Carried.class);
    roles
        .carried()
        .forEach(
            (role, column) ->
                copies.put(role, scratch.onHost(column).copy(0, column.rows(), arena)));
    return copies;
  }

  private List<Features.Feature> denseFeatures(Job job) {
    List<Column> columns = roles.features();
    Features.Feature[] features = new Features.Feature[columns.size()];
    int batch =
        Math.clamp(BITMAP_ROWS_PER_TASK / (1 + columns.getFirst().rows()), 1, features.length);
    job.forEachInBatches(
        features.length,
        batch,
        f -> {
          Column column = columns.get(f);
          features[f] =
              new Features.Feature(
                  column instanceof HostColumn host ? host.withoutIdleBitmaps() : column,
                  missingKeys(column.type(), featureType(f, column.type())));
        });
    return List.of(features);
  }

  private ValueType featureType(int feature, ColumnType column) {
    return saved == null ? column.valueType() : saved.feature(feature).type();
  }

  private KeyRange missingKeys(ColumnType column, ValueType feature) {
    return missing == null ? KeyRange.EMPTY : KeyConversion.equalTo(column, feature, missing);
  }

  private @Nullable HostColumn weights(String source, Job job) {
    Column column = roles.carried().get(Carried.WEIGHT);
    if (column == null) {
      return null;
    }
    Weights checked = new Weights(scratch.onHost(column), source, job);
    return saved == null ? checked.toFixedPoint(scratch.arena()) : null;
  }
}
