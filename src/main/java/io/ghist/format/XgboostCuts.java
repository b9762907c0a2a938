package io.ghist.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.ghist.data.Absent;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Trainer;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The pair of {@code get_quantile_cut}: pointers, and the values of all features. A numeric feature
 * has a lower bound, its cuts and an upper bound. A categorical one has its codes, from 0.
 */
final class XgboostCuts {
  private double @Nullable [] pointers;
  private double @Nullable [] values;

  static void write(HistogramCuts cuts, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("absent", cuts.absent().toString());
    json.writeArrayFieldStart("indptr");
    long pointer = 0;
    json.writeNumber(pointer);
    for (FeatureCuts feature : cuts.features()) {
      pointer += feature.bins() + (feature.isCategorical() ? 0 : 1);
      json.writeNumber(pointer);
    }
    json.writeEndArray();
    json.writeArrayFieldStart("data");
    for (FeatureCuts feature : cuts.features()) {
      if (feature.isCategorical()) {
        for (int code = 0; code < feature.bins(); code++) {
          json.writeNumber((double) code);
        }
      } else {
        json.writeNumber(Double.NEGATIVE_INFINITY);
        for (double cut : TrainerExport.cuts(feature, Trainer.XGBOOST)) {
          json.writeNumber(cut);
        }
        json.writeNumber(Double.POSITIVE_INFINITY);
      }
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  /** Reads the pair as a list, from the start of its first element. */
  static HistogramCuts readList(JsonParser json, String source) throws IOException {
    XgboostCuts pair = new XgboostCuts();
    pair.pointers = JsonNumbers.read(json);
    if (json.nextToken() != JsonToken.END_ARRAY) {
      pair.values = JsonNumbers.read(json);
      if (json.nextToken() != JsonToken.END_ARRAY) {
        throw notAPair();
      }
    }
    return pair.finish(source, Absent.MISSING);
  }

  /** Consumes the value of an object's field, and keeps it if its name suits half of the pair. */
  void offer(JsonParser json) throws IOException {
    String name = json.currentName().toLowerCase(Locale.ROOT);
    if (name.matches(".*(ptr|pointer|offset)s?")) {
      pointers = JsonNumbers.read(json);
    } else if (name.matches("(.*_)?(data|val(ue)?s?|cuts?)|cutvalues")) {
      values = JsonNumbers.read(json);
    } else {
      json.skipChildren();
    }
  }

  /** Returns whether any field was taken. */
  boolean isBegun() {
    return pointers != null || values != null;
  }

  HistogramCuts finish(String source, Absent absent) {
    if (pointers == null || values == null) {
      throw notAPair();
    }
    boolean fits =
        pointers.length > 0 && pointers[0] == 0 && pointers[pointers.length - 1] == values.length;
    for (int i = 1; i < pointers.length; i++) {
      fits &= pointers[i] % 1 == 0 && pointers[i - 1] <= pointers[i];
    }
    if (!fits) {
      throw new IllegalArgumentException(
          "XGBoost's indptr must be whole numbers that rise from 0 to the number of values, "
              + values.length);
    }
    NumberedCuts cuts = new NumberedCuts(Trainer.XGBOOST);
    for (int f = 0; f + 1 < pointers.length; f++) {
      add(cuts, f, Arrays.copyOfRange(values, (int) pointers[f], (int) pointers[f + 1]));
    }
    return cuts.finish(source, absent);
  }

  private static void add(NumberedCuts cuts, int feature, double[] own) {
    if (own.length > 0 && IntStream.range(0, own.length).allMatch(i -> own[i] == i)) {
      cuts.addCodes(feature, own.length);
    } else if (IntStream.range(1, own.length).anyMatch(i -> own[i - 1] > own[i])) {
      throw new IllegalArgumentException("the cuts of feature " + feature + " are not increasing");
    } else {
      // Values beyond either bound stay in the outermost bins, so the bounds are no cuts.
      cuts.addCuts(feature, Arrays.stream(own).skip(1).limit(Math.max(0, own.length - 2)));
    }
  }

  private static IllegalArgumentException notAPair() {
    return new IllegalArgumentException(
        "XGBoost's cuts are two arrays, as [indptr, data] or {\"indptr\": ..., \"data\": ...}");
  }
}
