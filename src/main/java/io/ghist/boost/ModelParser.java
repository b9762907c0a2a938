package io.ghist.boost;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.ghist.data.ValueType;
import io.ghist.format.CutsFile;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads and checks what {@link ModelWriter} writes. Fields may come in any order, among others. */
final class ModelParser {
  /** Room for the deepest tree, at two levels a node, and well within any thread's stack. */
  private static final int MAX_NESTING = 140;

  private static final int HEAD_BYTES = 256;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(MAX_NESTING).build())
          .build();

  private interface Reader<T> {
    T read(JsonParser json) throws IOException;
  }

  private final JsonParser json;
  private final HistogramCuts cuts;
  private final Map<String, Map<String, Integer>> categoryBins = new HashMap<>();

  private ModelParser(JsonParser json, HistogramCuts cuts) {
    this.json = json;
    this.cuts = cuts;
  }

  static BoostedModel parse(InputStream in, String source) throws IOException {
    // A table that was given for a model may be larger than memory.
    PushbackInputStream whole = new PushbackInputStream(in, HEAD_BYTES);
    byte[] head = whole.readNBytes(HEAD_BYTES);
    if (!new String(head, UTF_8).matches("(?s)\\uFEFF?\\s*\\{.*")) {
      throw foreign(source);
    }
    whole.unread(head);
    byte[] file = whole.readAllBytes();
    // The version comes first, since a newer file may differ in everything else.
    int version = readModel(file, source, ModelParser::version);
    if (version != ModelFile.VERSION) {
      throw new GHistException(
          "%s has model format version %d, and this ghist reads version %d; upgrade ghist"
              .formatted(source, version, ModelFile.VERSION));
    }
    HistogramCuts cuts = CutsFile.read(new ByteArrayInputStream(file), source);
    return readModel(file, source, json -> new ModelParser(json, cuts).model());
  }

  /** Goes through the whole file, and returns what a reader makes of its field "model". */
  private static <T> T readModel(byte[] file, String source, Reader<T> reader) throws IOException {
    try (JsonParser json = JSON.createParser(file)) {
      try {
        T result = null;
        json.nextToken();
        while (nextField(json)) {
          if (json.currentName().equals("model") && json.isExpectedStartObjectToken()) {
            result = reader.read(json);
          } else {
            json.skipChildren();
          }
        }
        if (result == null) {
          throw foreign(source);
        }
        require(json.nextToken() == null, "more text follows the model");
        return result;
      } catch (JsonProcessingException | CharConversionException e) {
        throw damaged(source, json, "the JSON breaks off or goes wrong", e);
      } catch (IllegalArgumentException e) {
        throw damaged(source, json, String.valueOf(e.getMessage()), e);
      }
    } catch (CharConversionException _) {
      throw foreign(source);
    }
  }

  private static int version(JsonParser json) throws IOException {
    int version = 0;
    while (nextField(json)) {
      if (json.currentName().equals("version")) {
        version = json.getIntValue();
      }
      json.skipChildren();
    }
    require(version > 0, "the model has no \"version\"");
    return version;
  }

  private BoostedModel model() throws IOException {
    String checksum = null;
    Objective objective = null;
    String label = null;
    List<String> classes = List.of();
    List<Double> start = List.of();
    List<Tree> trees = List.of();
    while (nextField(json)) {
      switch (json.currentName()) {
        case "checksum" -> checksum = text();
        case "objective" -> objective = Objective.parse(text());
        case "label" -> label = text();
        case "classes" -> classes = list(_ -> text());
        case "start" -> start = list(_ -> finite());
        case "trees" -> trees = list(_ -> node());
        default -> json.skipChildren();
      }
    }
    require(
        given(objective, "objective") == Objective.REGRESSION
            ? classes.isEmpty()
            : classes.size() > 1 && Set.copyOf(classes).size() == classes.size(),
        "a classification needs two or more distinct classes, and a regression none");
    int outputs = Loss.of(classes.size()) == Loss.SOFTMAX ? classes.size() : 1;
    require(
        start.size() == outputs && !trees.isEmpty() && trees.size() % outputs == 0,
        "\"start\" and each round of \"trees\" must have a length of " + outputs);
    double[] scores = start.stream().mapToDouble(Double::doubleValue).toArray();
    BoostedModel model = new BoostedModel(cuts, given(label, "label"), classes, scores, trees);
    String found = ModelChecksum.of(model);
    require(
        found.equals(given(checksum, "checksum")),
        "its content has the checksum " + found + ", not " + checksum);
    return model;
  }

  private Tree node() throws IOException {
    require(json.isExpectedStartObjectToken(), "a node of a tree must be an object");
    Double value = null;
    String name = null;
    String below = null;
    List<String> categories = null;
    boolean except = false;
    boolean other = false;
    String missing = null;
    Double gain = null;
    List<Tree> children = List.of();
    while (nextField(json)) {
      switch (json.currentName()) {
        case "value" -> value = finite();
        case "feature" -> name = text();
        case "below" -> below = json.hasToken(JsonToken.VALUE_NULL) ? null : text();
        case "categories", "except" -> {
          except = json.currentName().equals("except");
          categories = list(_ -> text());
        }
        case "other" -> other = json.getBooleanValue();
        case "missing" -> missing = text();
        case "gain" -> gain = number(text());
        case "children" -> children = list(_ -> node());
        default -> json.skipChildren();
      }
    }
    if (value != null && children.isEmpty()) {
      return new Tree.Leaf(value);
    }
    require(value == null && children.size() == 2, "a node needs a \"value\" or two \"children\"");
    require("left".equals(missing) || "right".equals(missing), "\"missing\" must be left or right");
    int position = cuts.indexOf(given(name, "feature"));
    require(position >= 0, "a split is on '" + name + "', which is no feature");
    FeatureCuts feature = cuts.feature(position);
    Split split =
        new Split(
            position,
            feature.isCategorical() ? 0 : lastLeftBin(feature, below),
            feature.isCategorical()
                ? leftBins(feature, given(categories, "categories"), except, other)
                : null,
            "left".equals(missing),
            given(gain, "gain"));
    return new Tree.Branch(split, children.get(0), children.get(1));
  }

  private static int lastLeftBin(FeatureCuts feature, @Nullable String below) {
    if (below == null) {
      return feature.bins() - 1;
    }
    ValueType type = feature.type();
    Number cut = below.matches("-?\\d+") ? new BigInteger(below) : (Number) number(below);
    int bin = Arrays.binarySearch(feature.keys(), type.key(cut));
    require(bin >= 0, below + " is no cut of feature '" + feature.name() + "'");
    return bin;
  }

  private BitSet leftBins(
      FeatureCuts feature, List<String> categories, boolean except, boolean other) {
    List<String> all = feature.categories();
    Map<String, Integer> bins =
        categoryBins.computeIfAbsent(
            feature.name(),
            _ ->
                IntStream.range(0, all.size()).boxed().collect(Collectors.toMap(all::get, b -> b)));
    BitSet left = new BitSet();
    for (String category : categories) {
      int bin = bins.getOrDefault(category, -1);
      require(bin >= 0, "'" + category + "' is no category of feature '" + feature.name() + "'");
      left.set(bin);
    }
    if (except) {
      left.flip(0, all.size());
    }
    feature.otherBin().ifPresent(bin -> left.set(bin, other));
    return left;
  }

  private <T> List<T> list(Reader<T> element) throws IOException {
    require(json.isExpectedStartArrayToken(), "an array belongs here");
    List<T> elements = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      elements.add(element.read(json));
    }
    return elements;
  }

  private String text() throws IOException {
    require(
        json.hasToken(JsonToken.VALUE_STRING) || json.currentToken().isNumeric(),
        "a number or a string belongs here");
    return json.getText();
  }

  private double finite() throws IOException {
    double value = number(text());
    require(Double.isFinite(value), "a score must be finite");
    return value;
  }

  private static double number(String text) {
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("'" + text + "' is no number", e);
    }
  }

  /** Moves to the value of an object's next field, if it has another. */
  private static boolean nextField(JsonParser json) throws IOException {
    return json.nextValue() != JsonToken.END_OBJECT;
  }

  private static <T> T given(@Nullable T value, String field) {
    if (value == null) {
      throw new IllegalArgumentException("the field \"" + field + "\" is lacking");
    }
    return value;
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalArgumentException(problem);
    }
  }

  private static GHistException foreign(String source) {
    return new GHistException(source + " is not a ghist model; make one with ghist train");
  }

  private static GHistException damaged(
      String source, JsonParser json, String sign, Exception cause) {
    return new GHistException(
        "%s is truncated, edited or damaged: at line %d, %s; copy or train it again"
            .formatted(source, json.currentLocation().getLineNr(), sign),
        cause);
  }
}
