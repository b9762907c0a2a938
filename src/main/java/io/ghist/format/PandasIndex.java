package io.ghist.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Finds the row index of a saved frame. A class of its own, so that other files load no JSON. */
final class PandasIndex {
  /** The key of the metadata in an Arrow schema or a Parquet footer. */
  static final String KEY = "pandas";

  private PandasIndex() {}

  /** Returns the columns that hold the index. A range index is only described, and has none. */
  static List<String> columns(String pandasMetadataJson) {
    List<String> names = new ArrayList<>();
    try (JsonParser json = new JsonFactory().createParser(pandasMetadataJson)) {
      json.nextToken();
      for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
        if (json.nextToken() == JsonToken.START_ARRAY && key.equals("index_columns")) {
          while (json.nextToken() != JsonToken.END_ARRAY) {
            if (json.hasToken(JsonToken.VALUE_STRING)) {
              names.add(json.getText());
            }
            json.skipChildren();
          }
          break;
        }
        json.skipChildren();
      }
      return names;
    } catch (IOException _) {
      // Any program may use the key, and the table is whole without it.
      return List.of();
    }
  }
}
