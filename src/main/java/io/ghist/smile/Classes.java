package io.ghist.smile;

import io.ghist.support.GHistException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import smile.data.measure.CategoricalMeasure;
import smile.data.type.DataType;
import smile.data.type.StructField;
import smile.data.vector.ValueVector;

/**
 * The integers that Smile calls a model's classes.
 *
 * @param labels ascending; of a nominal response all codes, also those that no training row has
 * @param positions where among the labels each class of the boosted model is
 */
record Classes(int[] labels, int[] positions) implements Serializable {
  /** Throws unless every value of a response is one that Smile can predict as a class. */
  static void check(ValueVector response) {
    DataType type = response.dtype();
    if (response.measure() instanceof CategoricalMeasure || type.isBoolean()) {
      return;
    }
    if (!type.isNumeric()) {
      throw new GHistException(
          "response '%s' is of type %s, but Smile's classes are integers; make it nominal, as DataFrame.factorize does"
              .formatted(response.name(), type.name()));
    }
    for (int row = 0; row < response.size(); row++) {
      double value = response.isNullAt(row) ? Double.NaN : response.getDouble(row);
      if (!Double.isNaN(value) && value != (int) value) {
        throw Vectors.unusable(
            response.name(), value, "but a class is an int; GHistRegression predicts amounts");
      }
    }
  }

  /** Takes the classes as the boosted model has them, which is as texts. */
  static Classes of(StructField response, List<String> texts) {
    int[] trained = texts.stream().mapToInt(text -> label(response, text)).toArray();
    int[] all = response.measure() instanceof CategoricalMeasure scale ? scale.values() : trained;
    int[] labels = Arrays.stream(all).sorted().toArray();
    return new Classes(
        labels, Arrays.stream(trained).map(label -> Arrays.binarySearch(labels, label)).toArray());
  }

  private static int label(StructField response, String text) {
    if (response.measure() instanceof CategoricalMeasure scale) {
      return scale.values()[Arrays.asList(scale.levels()).indexOf(text)];
    }
    if (response.dtype().isBoolean()) {
      return Boolean.parseBoolean(text) ? 1 : 0;
    }
    return Integer.parseInt(text);
  }
}
