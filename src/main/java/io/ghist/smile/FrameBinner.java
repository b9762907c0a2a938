package io.ghist.smile;

import io.ghist.GHist;
import io.ghist.data.Unit;
import io.ghist.index.FeatureCuts;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.ValueBinner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import smile.data.DataFrame;
import smile.data.Tuple;
import smile.data.formula.Feature;
import smile.data.formula.Term;
import smile.data.measure.CategoricalMeasure;
import smile.data.type.StructField;
import smile.data.type.StructType;
import smile.data.vector.ValueVector;

/** Applies cuts to frames and to tuples, by column name and with the same result. Thread-safe. */
final class FrameBinner {
  /** Where a feature comes from: a column, or a term that is computed from columns. */
  private record Source(
      StructField field,
      Function<DataFrame, ValueVector> ofFrame,
      Function<Tuple, @Nullable Object> ofTuple) {}

  private final GHist ghist;
  private final HistogramCuts cuts;
  private final List<Term> derived;
  private final ValueBinner values;
  private final LastSchema<List<Source>> sources = new LastSchema<>(this::bind);

  /** Takes the terms that compute features. The other features are columns. */
  FrameBinner(GHist ghist, HistogramCuts cuts, List<Term> derived) {
    this.ghist = ghist;
    this.cuts = cuts;
    this.derived = derived;
    values = new ValueBinner(cuts);
  }

  HistogramCuts cuts() {
    return cuts;
  }

  List<Term> derived() {
    return derived;
  }

  /** Returns the features as they are before binning. */
  StructType features(StructType schema) {
    return new StructType(sources.get(schema.fields()).stream().map(Source::field).toList());
  }

  GHistIndexMatrix index(DataFrame frame) {
    return index(
        sources.get(Fields.of(frame)).stream().map(source -> source.ofFrame.apply(frame)).toList());
  }

  int[] bins(Tuple tuple) {
    List<Source> bound = sources.get(Fields.of(tuple));
    @Nullable Object[] row = new Object[bound.size()];
    for (int feature = 0; feature < row.length; feature++) {
      StructField field = bound.get(feature).field;
      if (Times.unit(field.dtype()) != timeUnit(cuts.feature(feature))) {
        return binsAsFrame(bound, tuple);
      }
      row[feature] = plain(field, bound.get(feature).ofTuple.apply(tuple));
    }
    return values.bins(row);
  }

  /** A build knows how to rescale times, to take them as categories, and when to refuse them. */
  private int[] binsAsFrame(List<Source> bound, Tuple tuple) {
    List<ValueVector> vectors = new ArrayList<>();
    for (Source source : bound) {
      vectors.add(
          Vectors.boxed(source.field, new @Nullable Object[] {source.ofTuple.apply(tuple)}));
    }
    try (GHistIndexMatrix index = index(vectors)) {
      return index.row(0);
    }
  }

  private GHistIndexMatrix index(List<ValueVector> features) {
    return ghist.index(Vectors.table(features, null), cuts);
  }

  private List<Source> bind(StructType schema) {
    Map<String, Feature> computed = Formulas.bind(derived, schema);
    List<Source> bound = new ArrayList<>();
    for (FeatureCuts feature : cuts.features()) {
      Feature term = computed.get(feature.name());
      if (term != null) {
        bound.add(new Source(term.field(), frame -> Formulas.evaluate(term, frame), term::apply));
      } else {
        int at = Formulas.position(feature.name(), schema);
        bound.add(new Source(schema.field(at), frame -> frame.column(at), row -> row.get(at)));
      }
    }
    return bound;
  }

  private static Unit timeUnit(FeatureCuts feature) {
    return feature.unit().kind() == Unit.Kind.NUMBER ? Unit.NONE : feature.unit();
  }

  /** Returns a level as its text and a time as its number, as {@link Vectors} does for a column. */
  private static @Nullable Object plain(StructField field, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    if (field.measure() instanceof CategoricalMeasure scale && value instanceof Number code) {
      return Double.isNaN(code.doubleValue()) ? null : scale.level(code.intValue());
    }
    return Times.unit(field.dtype()) == Unit.NONE ? value : Times.steps(field.name(), value);
  }
}
