package io.ghist.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.stream.DoubleStream;

/** Reads an array of numbers as Python's several JSON writers spell it. */
final class JsonNumbers {
  private JsonNumbers() {}

  /**
   * Consumes the current value. What is no array gives one NaN, and so does an element that is no
   * number, such as the null that some write for an infinity.
   */
  static double[] read(JsonParser json) throws IOException {
    if (json.currentToken() != JsonToken.START_ARRAY) {
      json.skipChildren();
      return new double[] {Double.NaN};
    }
    DoubleStream.Builder numbers = DoubleStream.builder();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      numbers.add(json.currentToken().isNumeric() ? json.getDoubleValue() : parse(json.getText()));
      json.skipChildren();
    }
    return numbers.build().toArray();
  }

  /** Returns the number that a text spells, "-inf" included, or NaN. */
  static double parse(String text) {
    try {
      return Double.parseDouble(text.replaceFirst("(?i)inf(inity)?$", "Infinity"));
    } catch (NumberFormatException _) {
      return Double.NaN;
    }
  }
}
