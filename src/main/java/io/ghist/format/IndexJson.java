package io.ghist.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.PrettyPrinter;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import io.ghist.data.HostColumn;
import io.ghist.data.Unit;
import io.ghist.index.BinnedIndex;
import io.ghist.index.Carried;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Layout;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Describes cuts and indexes in JSON. */
@Internal
public final class IndexJson {
  static final int CUTS_VERSION = 1;

  private static final int GROUP_BINS = 1 << 18;
  private static final int TASK_BINS = 1 << 12;

  private static final JsonFactory JSON =
      JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

  /** Writes fields of an object. */
  public interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  private IndexJson() {}

  /** Writes the cuts, with the hit counts of {@code index} if there is one. */
  public static void writeCuts(HistogramCuts cuts, @Nullable BinnedIndex index, OutputStream out)
      throws IOException {
    writeCuts(cuts, index, _ -> {}, out);
  }

  /** The same with more fields after the cuts, which their parser passes over. */
  public static void writeCuts(
      HistogramCuts cuts, @Nullable BinnedIndex index, Fields more, OutputStream out)
      throws IOException {
    writeObject(
        out,
        json -> {
          json.writeNumberField("version", CUTS_VERSION);
          writeMissing(json, cuts);
          json.writeArrayFieldStart("features");
          int[] starts = groupStarts(cuts);
          Job job = Job.quiet();
          Overlap.run(
              starts.length - 1,
              job,
              group -> spell(cuts, index, starts[(int) group], starts[(int) group + 1], job),
              features -> {
                for (Fields feature : features) {
                  feature.write(json);
                }
              });
          json.writeEndArray();
          more.write(json);
        });
  }

  /** Writes an index's shape and its features' sizes. */
  public static void writeOverview(BinnedIndex index, OutputStream out) throws IOException {
    writeObject(
        out,
        json -> {
          json.writeNumberField("rows", index.rows());
          json.writeNumberField("features", index.features());
          json.writeNumberField("bins", index.cuts().totalBins());
          json.writeNumberField("entries", index.entries());
          json.writeStringField("layout", index.layout().toString());
          json.writeNumberField("bits", index.bits());
          json.writeNumberField("indexBytes", index.indexBytes());
          json.writeNumberField("missingCells", index.missingCells());
          for (Carried role : Carried.values()) {
            json.writeStringField(
                role.toString(), index.carried(role).map(HostColumn::name).orElse(null));
          }
          writeMissing(json, index.cuts());
          json.writeArrayFieldStart("columns");
          for (int f = 0; f < index.features(); f++) {
            startFeature(json, index.cuts().feature(f));
            json.writeNumberField("missingCount", index.missingCount(f));
            json.writeEndObject();
          }
          json.writeEndArray();
        });
  }

  /**
   * Returns what it takes to read an index's raw bins, in few bytes even for a million features.
   */
  static String featureLists(BinnedIndex.Contents index) throws IOException {
    List<FeatureCuts> features = index.cuts().features();
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeStartObject();
      json.writeFieldName("names");
      writeTexts(json, features.stream().map(FeatureCuts::name).toList());
      json.writeFieldName("bins");
      json.writeArray(features.stream().mapToInt(FeatureCuts::bins).toArray(), 0, features.size());
      if (index.storage().layout() == Layout.SPARSE) {
        json.writeFieldName("unstoredBins");
        json.writeArray(
            IntStream.range(0, features.size()).map(index::unstoredBin).toArray(),
            0,
            features.size());
      }
      json.writeEndObject();
    }
    return text.toString();
  }

  /** Returns an array of texts. */
  static String textList(List<String> texts) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      writeTexts(json, texts);
    }
    return text.toString();
  }

  /** Returns a generator of indented JSON, which leaves the stream open. */
  static JsonGenerator indented(OutputStream out) throws IOException {
    // The default would end lines as the system does, and the bytes must be the same everywhere.
    PrettyPrinter printer =
        new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n"));
    return JSON.createGenerator(out).setPrettyPrinter(printer);
  }

  private static void writeObject(OutputStream out, Fields fields) throws IOException {
    try (JsonGenerator json = indented(out)) {
      json.writeStartObject();
      fields.write(json);
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  private static void startFeature(JsonGenerator json, FeatureCuts feature) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", feature.name());
    json.writeStringField("type", feature.typeName());
    if (feature.unit() != Unit.NONE) {
      json.writeStringField("unit", feature.unit().toString());
    }
    json.writeNumberField("bins", feature.bins());
  }

  /** Divides the features into groups whose text may be in memory at once. */
  private static int[] groupStarts(HistogramCuts cuts) {
    long[] bins = cuts.cutPtrs();
    int features = bins.length - 1;
    return IntStream.rangeClosed(0, features)
        .filter(f -> f == 0 || f == features || bins[f] / GROUP_BINS > bins[f - 1] / GROUP_BINS)
        .toArray();
  }

  /** Spells the cuts of some features in parallel, which is most of the work of writing them. */
  private static Fields[] spell(
      HistogramCuts cuts, @Nullable BinnedIndex index, int from, int to, Job job) {
    Fields[] features = new Fields[to - from];
    job.forEachInBatches(
        features.length,
        (int) Math.max(1, (long) TASK_BINS * cuts.features().size() / cuts.totalBins()),
        i -> {
          FeatureCuts feature = cuts.feature(from + i);
          Fields bins = spellBins(feature);
          features[i] =
              json -> {
                startFeature(json, feature);
                bins.write(json);
                if (index != null) {
                  json.writeFieldName("hitCounts");
                  json.writeArray(index.hitCounts(from + i), 0, feature.bins());
                  json.writeNumberField("missingCount", index.missingCount(from + i));
                }
                json.writeEndObject();
              };
        });
    return features;
  }

  private static Fields spellBins(FeatureCuts feature) {
    if (feature.isCategorical()) {
      return json -> {
        json.writeFieldName("categories");
        writeTexts(json, feature.categories());
        json.writeBooleanField("other", feature.otherBin().isPresent());
      };
    }
    long[] keys = feature.keys();
    SerializedString[] runs = new SerializedString[Math.ceilDiv(keys.length, TASK_BINS)];
    for (int run = 0; run < runs.length; run++) {
      StringBuilder text = new StringBuilder();
      for (int i = run * TASK_BINS; i < Math.min(keys.length, (run + 1) * TASK_BINS); i++) {
        text.append(text.isEmpty() ? "" : ", ").append(exact(feature.type().value(keys[i])));
      }
      runs[run] = new SerializedString(text.toString());
      // It keeps its bytes, which the thread that writes then only copies.
      var _ = runs[run].asUnquotedUTF8();
    }
    return json -> {
      json.writeArrayFieldStart("cuts");
      for (SerializedString run : runs) {
        json.writeRawValue(run);
      }
      json.writeEndArray();
    };
  }

  /** Writes an array of texts. */
  public static void writeTexts(JsonGenerator json, List<String> texts) throws IOException {
    json.writeArray(texts.toArray(new String[0]), 0, texts.size());
  }

  private static void writeMissing(JsonGenerator json, HistogramCuts cuts) throws IOException {
    json.writeFieldName("missing");
    Number number = cuts.blanks().number();
    if (number != null && number.toString().equals(cuts.blanks().missing())) {
      writeExact(json, number);
    } else {
      json.writeString(cuts.blanks().missing());
    }
    json.writeStringField("absent", cuts.absent().toString());
  }

  /** Writes a number so that it reads back exactly. */
  public static void writeExact(JsonGenerator json, Number number) throws IOException {
    json.writeRawValue(exact(number));
  }

  /**
   * Spells a float32 with the digits of its double, so that readers of either type get the same
   * number. JSON has no infinity, which becomes a string.
   */
  private static String exact(Number number) {
    if (!(number instanceof Float || number instanceof Double)) {
      return number.toString();
    }
    String digits = Double.toString(number.doubleValue());
    return Double.isFinite(number.doubleValue()) ? digits : '"' + digits + '"';
  }
}
