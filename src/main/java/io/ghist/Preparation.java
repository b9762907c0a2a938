package io.ghist;

import static java.util.Objects.requireNonNull;

import io.ghist.compute.Features;
import io.ghist.compute.Input;
import io.ghist.compute.MemoryWatch;
import io.ghist.compute.Session;
import io.ghist.compute.SparseFeatures;
import io.ghist.data.Absent;
import io.ghist.data.CanonicalCopy;
import io.ghist.data.Categories;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.KeyConversion;
import io.ghist.data.KeyRange;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.data.Unit;
import io.ghist.data.ValueType;
import io.ghist.index.Blanks;
import io.ghist.index.Carried;
import io.ghist.index.CategoryMatch;
import io.ghist.index.HistogramCuts;
import io.ghist.quantile.Weights;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import io.ghist.support.ProgressListener;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a build makes of a table and its settings before any back end sees them. */
final class Preparation {
  private static final long BITMAP_ROWS_PER_TASK = 1 << 22;

  final Blanks blanks;
  final Input input;

  /** The features whose bins are categories. */
  final BitSet categorical = new BitSet();

  private final @Nullable HistogramCuts saved;
  private final Scratch scratch;
  private final Job job;
  private final Roles roles;
  private final List<MemoryWatch> watches = new ArrayList<>();
  private final @Nullable SparseSelection selection;

  Preparation(
      Table table, Options options, @Nullable HistogramCuts saved, Scratch scratch, Job job) {
    this(table, options, saved, null, scratch, job);
  }

  /** If the table is some rows of a larger one, {@code whole} sums up the weights of that. */
  Preparation(
      Table table,
      Options options,
      @Nullable HistogramCuts saved,
      Weights.@Nullable Summary whole,
      Scratch scratch,
      Job job) {
    this.saved = saved;
    this.scratch = scratch;
    this.job = job;
    blanks = saved == null ? options.blanks() : SavedCuts.blanks(saved, options);
    roles = new Roles(table, options, saved, blanks.absent(), scratch);
    HostColumn weights = weights(table.source(), whole);
    SparseMatrix matrix = roles.matrix();
    if (matrix == null) {
      selection = null;
      input = new Features(denseFeatures(), weights);
    } else {
      selection = new SparseSelection(matrix, roles.reservedInMatrix(), saved, scratch, job);
      Map<ValueType, KeyRange> byType = new EnumMap<>(ValueType.class);
      Stream.of(ValueType.values())
          .forEach(type -> byType.put(type, blanks.keys(matrix.type(), type)));
      input =
          selection.features(
              f -> requireNonNull(byType.get(featureType(f, matrix.type()))),
              blanks.absent(),
              weights);
    }
    if (weights != null
        && input instanceof SparseFeatures sparse
        && sparse.absent() == Absent.ZERO) {
      // The absent zeros are weighed from the matrix itself, and not from a back end's copy.
      watches.add(MemoryWatch.ofCells(sparse.matrix(), job));
    }
    for (int f = 0; f < input.count(); f++) {
      if (saved != null) {
        int feature = f;
        SavedCuts.checkKind(
            saved.feature(f), input.meaning(f), () -> holdsNoValue(feature), table.source());
        categorical.set(f, saved.feature(f).isCategorical());
      } else if (input.meaning(f) instanceof Categories
          || (!options.categorical().isEmpty() && options.categorical().contains(input.name(f)))) {
        categorical.set(f);
      }
    }
  }

  /** Throws if what weighted cuts rely on, and no back end reads, has changed. */
  void checkUnchanged() {
    watches.forEach(MemoryWatch::check);
  }

  /** Reports what only a pass over the input shows. */
  void report(Session session, ProgressListener listener) {
    if (selection != null) {
      selection.reportUnknown(session, listener);
    }
  }

  /** Returns copies of the carried columns, whose bytes depend on their values alone. */
  Map<Carried, HostColumn> copyCarried(Arena arena) {
    Map<Carried, HostColumn> copies = new EnumMap<>(Carried.class);
    roles
        .carried()
        .forEach(
            (role, column) ->
                copies.put(
                    role,
                    column.meaning() instanceof Categories
                        ? Categories.inOrderOfTexts(List.of(scratch.onHost(column)), arena)
                        : CanonicalCopy.of(scratch.onHost(column), arena, job)));
    return copies;
  }

  private List<Features.Feature> denseFeatures() {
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
                  missingKeys(f, column));
        });
    return List.of(features);
  }

  private ValueType featureType(int feature, ColumnType column) {
    return saved == null || saved.feature(feature).isCategorical()
        ? column.valueType()
        : saved.feature(feature).type();
  }

  private KeyRange missingKeys(int feature, Column column) {
    if (column.meaning() instanceof Categories dictionary) {
      int code = CategoryMatch.positionOfMissing(dictionary.texts(), blanks);
      return code < 0 || code > column.type().keys().high()
          ? KeyRange.EMPTY
          : new KeyRange(code, code);
    }
    Unit unit = (Unit) column.meaning();
    Unit stated =
        saved == null || saved.feature(feature).isCategorical()
            ? unit
            : saved.feature(feature).unit();
    if (stated.nanoseconds() != unit.nanoseconds() && blanks.number() instanceof BigInteger steps) {
      BigInteger rescaled = stated.firstAtLeast(steps, unit);
      boolean exact =
          rescaled
              .multiply(BigInteger.valueOf(unit.nanoseconds()))
              .equals(steps.multiply(BigInteger.valueOf(stated.nanoseconds())));
      return exact
          ? KeyConversion.equalTo(column.type(), ValueType.INT64, rescaled)
          : KeyRange.EMPTY;
    }
    return blanks.keys(column.type(), featureType(feature, column.type()));
  }

  /** A reader cannot know the type of a column that is missing throughout. */
  private boolean holdsNoValue(int feature) {
    if (!(input instanceof Features dense)) {
      return false;
    }
    HostColumn column = scratch.onHost(dense.get(feature).column());
    return LongStream.range(0, column.rows())
        .mapToDouble(column::getDouble)
        .allMatch(
            value ->
                Double.isNaN(value)
                    || (column.meaning() instanceof Categories
                        && dense.missing(feature).contains((long) value)));
  }

  private @Nullable HostColumn weights(String source, Weights.@Nullable Summary whole) {
    Column column = roles.carried().get(Carried.WEIGHT);
    if (column == null) {
      return null;
    }
    if (column.meaning() instanceof Categories) {
      throw new GHistException(
          source
              + ": weight column '"
              + column.name()
              + "' holds text, and a weight must be a number");
    }
    if (saved == null && column instanceof HostColumn host) {
      watches.add(MemoryWatch.of(host, job));
    }
    HostColumn values = scratch.onHost(column);
    Weights checked =
        whole == null ? new Weights(values, source, job) : new Weights(values, source, whole, job);
    return saved == null ? checked.toFixedPoint(scratch.arena()) : null;
  }
}
