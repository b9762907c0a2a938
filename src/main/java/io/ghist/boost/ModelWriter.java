package io.ghist.boost;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.PrettyPrinter;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import io.ghist.format.IndexJson;
import io.ghist.index.FeatureCuts;
import java.io.IOException;
import java.io.OutputStream;
import java.util.BitSet;
import java.util.List;

/** Writes a model's JSON, with splits in terms of values and not of bins. */
final class ModelWriter {
  /**
   * Past so many categories on the left, a split lists the shorter side. One side holds all that
   * its node did not see, which would otherwise be repeated throughout a tree.
   */
  private static final int FEW_CATEGORIES = 16;

  private final BoostedModel model;
  private final JsonGenerator json;

  private ModelWriter(BoostedModel model, JsonGenerator json) {
    this.model = model;
    this.json = json;
  }

  static void write(BoostedModel model, OutputStream out) throws IOException {
    IndexJson.writeCuts(model.cuts(), null, json -> new ModelWriter(model, json).model(), out);
  }

  private void model() throws IOException {
    json.writeObjectFieldStart("model");
    json.writeNumberField("version", ModelFile.VERSION);
    json.writeStringField("checksum", ModelChecksum.of(model));
    json.writeStringField("objective", model.objective().toString());
    json.writeStringField("label", model.label());
    json.writeFieldName("classes");
    IndexJson.writeTexts(json, model.classes());
    json.writeFieldName("start");
    json.writeArray(model.start, 0, model.start.length);
    json.writeFieldName("trees");
    PrettyPrinter outer = json.getPrettyPrinter();
    // One line for each node, indented by its depth.
    json.setPrettyPrinter(
        new DefaultPrettyPrinter()
            .withObjectIndenter(DefaultPrettyPrinter.FixedSpaceIndenter.instance)
            .withArrayIndenter(new DefaultIndenter("  ", "\n    ")));
    nodes(model.trees);
    json.setPrettyPrinter(outer);
    json.writeEndObject();
  }

  private void nodes(List<Tree> nodes) throws IOException {
    json.writeStartArray();
    for (Tree node : nodes) {
      json.writeStartObject();
      switch (node) {
        case Tree.Leaf leaf -> json.writeNumberField("value", leaf.value());
        case Tree.Branch branch -> {
          split(branch.split());
          json.writeFieldName("children");
          nodes(List.of(branch.left(), branch.right()));
        }
      }
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private void split(Split split) throws IOException {
    FeatureCuts feature = model.cuts().feature(split.feature());
    json.writeStringField("feature", feature.name());
    BitSet leftBins = split.leftBins();
    if (leftBins != null) {
      categories(feature, leftBins);
    } else if (split.lastLeftBin() == feature.bins() - 1) {
      json.writeNullField("below");
    } else {
      json.writeFieldName("below");
      IndexJson.writeExact(json, feature.type().value(feature.keys()[split.lastLeftBin()]));
    }
    json.writeStringField("missing", split.missingLeft() ? "left" : "right");
    json.writeNumberField("gain", split.gain());
  }

  private void categories(FeatureCuts feature, BitSet leftBins) throws IOException {
    List<String> all = feature.categories();
    BitSet listed = leftBins.get(0, all.size());
    boolean except = listed.cardinality() > Math.max(FEW_CATEGORIES, all.size() / 2);
    if (except) {
      listed.flip(0, all.size());
    }
    json.writeFieldName(except ? "except" : "categories");
    PrettyPrinter byLine = json.getPrettyPrinter();
    json.setPrettyPrinter(new DefaultPrettyPrinter());
    IndexJson.writeTexts(json, listed.stream().mapToObj(all::get).toList());
    json.setPrettyPrinter(byLine);
    if (feature.otherBin().isPresent()) {
      json.writeBooleanField("other", leftBins.get(feature.otherBin().getAsInt()));
    }
  }
}
