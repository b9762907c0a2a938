package io.ghist;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ghist.data.Absent;
import io.ghist.data.Categories;
import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.data.Unit;
import io.ghist.data.ValueType;
import io.ghist.index.Blanks;
import io.ghist.index.FeatureCuts;
import io.ghist.index.Foreign;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Trainer;
import io.ghist.support.GHistException;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Turns another trainer's numbered cuts into saved cuts for the feature columns of one table. */
final class PositionalCuts {
  private final Table table;
  private final Options options;
  private final HistogramCuts numbered;
  private final Foreign foreign;
  private final Blanks blanks;
  private final int count;

  private PositionalCuts(Table table, Options options, HistogramCuts numbered) {
    this.table = table;
    this.options = options;
    this.numbered = numbered;
    foreign = requireNonNull(numbered.foreign());
    Absent absent = requireNonNullElse(options.absent(), numbered.absent());
    blanks = Blanks.parse(options.missing(), absent);
    count = numbered.features().size();
  }

  /** Returns cuts that go by name, which are the given ones unless those are another trainer's. */
  static @Nullable HistogramCuts named(
      Table table, Options options, @Nullable HistogramCuts saved, Scratch scratch) {
    if (saved == null || saved.foreign() == null) {
      return saved;
    }
    PositionalCuts cuts = new PositionalCuts(table, options, saved);
    Roles roles = new Roles(table, options, saved, cuts.blanks.absent(), scratch);
    SparseMatrix matrix = roles.matrix();
    return new HistogramCuts(
        matrix == null
            ? cuts.dense(roles.features(), scratch)
            : cuts.sparse(matrix, Set.copyOf(roles.reservedInMatrix())),
        cuts.blanks);
  }

  private List<FeatureCuts> dense(List<Column> columns, Scratch scratch) {
    for (Column column : columns) {
      if (column.meaning() instanceof Categories categories
          && categories.texts().stream().anyMatch(text -> !text.equals(blanks.missing()))) {
        throw failure(
            "has categories in column '%s', and %s names none; give the numbers that %s saw, leave the column out with --ignore if it saw none, or use ghist's own cuts"
                .formatted(column.name(), foreign.source(), foreign.trainer()));
      }
    }
    List<String> names = columns.stream().map(Column::name).toList();
    IntPredicate varies = f -> varies(scratch.onHost(columns.get(f)));
    // CatBoost leaves constant features out. Any other surplus may have shifted every position.
    if (names.size() < count
        || (names.size() > count
            && (foreign.trainer() == Trainer.XGBOOST
                || IntStream.range(count, names.size()).anyMatch(varies)))) {
      throw miscount(names.size(), "set the others aside with --label, --weight or --ignore");
    }
    checkUnlisted(names, varies);
    return IntStream.range(0, names.size())
        .mapToObj(
            f -> {
              Column column = columns.get(f);
              Unit unit = column.meaning() instanceof Unit own ? own : Unit.NONE;
              return feature(f, column.name(), column.type().valueType(), unit);
            })
        .toList();
  }

  private List<FeatureCuts> sparse(SparseMatrix matrix, Set<Integer> reserved) {
    int columns = matrix.columns();
    long first = columns == 0 ? 0 : Long.parseLong(matrix.name(0));
    if (first > 1 || (columns > 0 && Long.parseLong(matrix.name(columns - 1)) >= first + columns)) {
      throw failure(
          "has indices so far apart that only those that occur are features, so the positions in %s mean nothing; use ghist's own cuts"
              .formatted(foreign.source()));
    }
    int present = columns - reserved.size();
    if (present > count && foreign.trainer() == Trainer.XGBOOST) {
      throw miscount(present, "leave the others out with --ignore");
    }
    if (present < count && first == 1) {
      throw failure(
          "has %d features from index 1 on, but %s has %d, so it is unclear whether the first or the last are absent; add an entry with the index that is lacking, which is 0 if %s took index 1 for its feature 1"
              .formatted(present, foreign.source(), count, foreign.trainer()));
    }
    // Sparse input may lack the last features.
    List<String> names =
        IntStream.iterate(0, column -> column + 1)
            .filter(column -> !reserved.contains(column))
            .limit(Math.max(present, count))
            .mapToObj(column -> Long.toString(first + column))
            .toList();
    checkUnlisted(names, _ -> true);
    return IntStream.range(0, names.size())
        .mapToObj(f -> feature(f, names.get(f), matrix.type().valueType(), Unit.NONE))
        .toList();
  }

  /** A feature that the file leaves out gets one bin, which is beyond doubt if it is constant. */
  private void checkUnlisted(List<String> names, IntPredicate varies) {
    int[] doubtful =
        IntStream.range(0, names.size()).filter(foreign.listed().negate()).filter(varies).toArray();
    if (doubtful.length == 0) {
      return;
    }
    String problem =
        "%s does not list %d of the features, such as number %d, column '%s'"
            .formatted(foreign.source(), doubtful.length, doubtful[0], names.get(doubtful[0]));
    if (foreign.trainer() == Trainer.LIGHTGBM) {
      throw new GHistException(
          problem
              + ", for which LightGBM would find bins of its own; list each, with an empty"
              + " bin_upper_bound for a single bin");
    }
    options.listener().warning(problem + "; each gets a single bin");
  }

  private FeatureCuts feature(int position, String name, ValueType type, Unit unit) {
    if (position >= count) {
      return new FeatureCuts(name, type, unit, new long[0]);
    }
    return TrainerRounding.restate(numbered.feature(position), foreign.trainer(), type, unit)
        .orElseThrow(
            () ->
                failure(
                    "has values in column '%s' that the cuts of feature %d in %s do not suit, since some are fractions or out of range; give the column as float64"
                        .formatted(name, position, foreign.source())))
        .named(name);
  }

  private boolean varies(HostColumn column) {
    Number number = blanks.number();
    double missing = number == null ? Double.NaN : number.doubleValue();
    return LongStream.range(0, column.rows())
            .mapToDouble(column::getDouble)
            .filter(value -> !Double.isNaN(value) && value != missing)
            .distinct()
            .limit(2)
            .count()
        > 1;
  }

  private GHistException miscount(int found, String remedyForSurplus) {
    return failure(
        "has %d feature columns, but %s has %d features, which go by position; %s"
            .formatted(
                found,
                foreign.source(),
                count,
                found > count
                    ? remedyForSurplus
                    : "give every column that " + foreign.trainer() + " saw, in the same order"));
  }

  private GHistException failure(String problem) {
    return new GHistException(table.source() + " " + problem);
  }
}
