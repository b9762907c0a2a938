package io.ghist.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.ghist.data.Absent;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Trainer;
import java.io.IOException;
import java.util.Arrays;

/** LightGBM's forced bins: a list of features, each with its number and its upper bounds. */
final class LightgbmBins {
  private static final String FEATURE = "feature";
  private static final String BOUNDS = "bin_upper_bound";

  private LightgbmBins() {}

  static void write(HistogramCuts cuts, JsonGenerator json) throws IOException {
    json.writeStartArray();
    for (int f = 0; f < cuts.features().size(); f++) {
      if (!cuts.feature(f).isCategorical()) {
        json.writeStartObject();
        json.writeNumberField(FEATURE, f);
        json.writeArrayFieldStart(BOUNDS);
        for (double bound : TrainerExport.bounds(cuts.feature(f), Trainer.LIGHTGBM)) {
          json.writeNumber(TrainerExport.text(bound));
        }
        json.writeEndArray();
        json.writeEndObject();
      }
    }
    json.writeEndArray();
  }

  /** Reads the list, from the start of its first element. */
  static HistogramCuts read(JsonParser json, String source) throws IOException {
    NumberedCuts cuts = new NumberedCuts(Trainer.LIGHTGBM);
    for (; json.currentToken() != JsonToken.END_ARRAY; json.nextToken()) {
      Integer feature = null;
      double[] bounds = null;
      boolean isObject = json.currentToken() == JsonToken.START_OBJECT;
      while (isObject && json.nextToken() == JsonToken.FIELD_NAME) {
        JsonToken value = json.nextToken();
        if (json.currentName().equals(FEATURE) && value == JsonToken.VALUE_NUMBER_INT) {
          feature = json.getIntValue();
        } else if (json.currentName().equals(BOUNDS)) {
          bounds = JsonNumbers.read(json);
        } else {
          json.skipChildren();
        }
      }
      if (feature == null || bounds == null) {
        throw new IllegalArgumentException(
            "each of LightGBM's forced bins is an object with a number \"%s\" and an array \"%s\""
                .formatted(FEATURE, BOUNDS));
      }
      cuts.addBounds(feature, Arrays.stream(bounds));
    }
    return cuts.finish(source, Absent.ZERO);
  }
}
