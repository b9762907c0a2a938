package io.ghist.smile;

import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import smile.data.DataFrame;
import smile.data.formula.Feature;
import smile.data.formula.Formula;
import smile.data.formula.Term;
import smile.data.type.StructType;
import smile.data.vector.ValueVector;

/**
 * Evaluates a formula term by term. {@code Formula.x} and {@code Formula.y} are of no use to a
 * model that threads share, since they keep the last schema in the formula, without a lock.
 */
final class Formulas {
  private Formulas() {}

  /** Returns the terms on the right, with the dot spelled out and without constants. */
  static List<Term> predictors(Formula formula, StructType schema) {
    return Arrays.stream(formula.expand(schema).predictors())
        .filter(term -> !term.variables().isEmpty())
        .toList();
  }

  /** Returns the terms that compute a feature of the cuts, which is thus no column of a frame. */
  static List<Term> derived(Formula formula, StructType schema, HistogramCuts cuts) {
    return predictors(formula, schema).stream()
        .filter(
            term ->
                term.bind(schema).stream()
                    .anyMatch(each -> !each.isVariable() && cuts.indexOf(each.field().name()) >= 0))
        .toList();
  }

  /** Returns the features of terms by name, in order and each once. */
  static Map<String, Feature> bind(List<Term> terms, StructType schema) {
    Map<String, Feature> features = new LinkedHashMap<>();
    for (Term term : terms) {
      term.variables().forEach(name -> position(name, schema));
      term.bind(schema).forEach(feature -> features.putIfAbsent(feature.field().name(), feature));
    }
    return features;
  }

  /** Returns the feature on the left. */
  static Feature response(Formula formula, StructType schema) {
    if (formula.response() == null) {
      throw new IllegalArgumentException("the formula " + formula + " has no response to predict");
    }
    return bind(List.of(formula.response()), schema).values().iterator().next();
  }

  static ValueVector evaluate(Feature feature, DataFrame frame) {
    if (feature.isVariable() || !feature.field().dtype().isNullable()) {
      return feature.apply(frame);
    }
    // Smile fails to make a vector for a term that may be null and never is.
    return Vectors.boxed(feature.field(), frame.stream().map(feature::apply).toArray());
  }

  /** Returns where a column is that must be there. */
  static int position(String column, StructType schema) {
    int position = schema.indexOf(column);
    if (position < 0) {
      throw new GHistException(
          "the data has no column '" + column + "', which a feature or the response needs");
    }
    return position;
  }
}
