package io.ghist.format;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.ghist.data.Absent;
import io.ghist.data.Unit;
import io.ghist.data.ValueType;
import io.ghist.index.Blanks;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the cuts that {@link IndexJson} writes, whose fields may come in any order, among others.
 * It passes JSON of XGBoost's or LightGBM's shape on to their readers.
 */
final class CutsParser {
  private final JsonParser json;
  private final CutTexts cuts = new CutTexts();

  private CutsParser(JsonParser json) {
    this.json = json;
  }

  static HistogramCuts parse(InputStream in, String source) throws IOException {
    try (JsonParser json =
        JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build()
            .createParser(in)) {
      try {
        return new CutsParser(json).document(source);
      } catch (JsonProcessingException e) {
        throw new GHistException(
            "%s is neither a ghist index nor whole JSON: it goes wrong at line %d, column %d"
                .formatted(
                    source,
                    json.currentLocation().getLineNr(),
                    json.currentLocation().getColumnNr()),
            e);
      } catch (IllegalArgumentException e) {
        throw new GHistException(
            "%s, line %d: %s".formatted(source, json.currentLocation().getLineNr(), e.getMessage()),
            e);
      }
    }
  }

  private HistogramCuts document(String source) throws IOException {
    HistogramCuts all;
    if (json.nextToken() != JsonToken.START_ARRAY) {
      all = object(source);
    } else if (json.nextToken() == JsonToken.START_ARRAY) {
      all = XgboostCuts.readList(json, source);
    } else {
      all = LightgbmBins.read(json, source);
    }
    require(json.nextToken() == null, "more text follows the cuts");
    return all;
  }

  private HistogramCuts object(String source) throws IOException {
    require(
        json.currentToken() == JsonToken.START_OBJECT,
        "cuts are a JSON object, as ghist cuts writes");
    XgboostCuts pair = new XgboostCuts();
    List<FeatureCuts> features = new ArrayList<>();
    String missing = null;
    Absent absent = null;
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      JsonToken value = json.nextToken();
      switch (json.currentName()) {
        case "version" ->
            require(
                json.getText().equals(Integer.toString(IndexJson.CUTS_VERSION)),
                "the cuts have format version %s, and this ghist reads version %d; upgrade ghist"
                    .formatted(json.getText(), IndexJson.CUTS_VERSION));
        case "missing" -> missing = value == JsonToken.VALUE_NULL ? null : scalar();
        case "absent" -> absent = Absent.parse(scalar());
        case "features" -> {
          require(
              value == JsonToken.START_ARRAY,
              "\"features\" must be an array, as ghist cuts writes");
          while (json.nextToken() != JsonToken.END_ARRAY) {
            features.add(feature());
          }
        }
        default -> pair.offer(json);
      }
    }
    if (features.isEmpty() && pair.isBegun()) {
      return pair.finish(source, requireNonNullElse(absent, Absent.MISSING));
    }
    Blanks blanks = Blanks.parse(missing, requireNonNullElse(absent, Absent.ZERO));
    return new HistogramCuts(features, blanks).checked();
  }

  private FeatureCuts feature() throws IOException {
    require(json.currentToken() == JsonToken.START_OBJECT, "a feature must be an object");
    String name = null;
    String typeName = null;
    Unit unit = Unit.NONE;
    boolean hasCuts = false;
    List<String> categories = null;
    boolean other = false;
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      json.nextToken();
      switch (json.currentName()) {
        case "name" -> name = scalar();
        case "type" -> typeName = scalar();
        case "unit" -> unit = Unit.parse(scalar());
        case "cuts" -> {
          cuts.clear();
          forEachScalar(() -> cuts.add(json));
          hasCuts = true;
        }
        case "categories" -> categories = scalars();
        case "other" -> other = json.getBooleanValue();
        default -> json.skipChildren();
      }
    }
    if (name != null && FeatureCuts.CATEGORICAL.equals(typeName) && categories != null) {
      return new FeatureCuts(name, categories, other);
    }
    if (name == null || typeName == null || !hasCuts) {
      throw new IllegalArgumentException(
          "a feature needs \"name\", \"type\" and \"cuts\", or \"categories\" if it is categorical");
    }
    ValueType type = ValueType.parse(typeName);
    return new FeatureCuts(name, type, unit, cuts.keys(type, name));
  }

  private List<String> scalars() throws IOException {
    List<String> texts = new ArrayList<>();
    forEachScalar(() -> texts.add(json.getText()));
    return texts;
  }

  private interface TokenReader {
    void read() throws IOException;
  }

  private void forEachScalar(TokenReader reader) throws IOException {
    require(
        json.currentToken() == JsonToken.START_ARRAY,
        "\"" + json.currentName() + "\" must be an array");
    while (json.nextToken() != JsonToken.END_ARRAY) {
      checkScalar();
      reader.read();
    }
  }

  private String scalar() throws IOException {
    checkScalar();
    return json.getText();
  }

  private void checkScalar() {
    require(
        json.currentToken().isScalarValue() && json.currentToken() != JsonToken.VALUE_NULL,
        "a number or a string belongs here");
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalArgumentException(problem);
    }
  }
}
