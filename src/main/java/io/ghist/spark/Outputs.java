package io.ghist.spark;

import static io.ghist.spark.Inputs.require;

import io.ghist.PartBinning;
import io.ghist.index.FeatureCuts;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.attribute.Attribute;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.attribute.NumericAttribute;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The columns that {@code transform} adds: one of vectors, or one of doubles for each input.
 *
 * @param keepSparse whether a vector's bins count from that of an absent entry
 */
record Outputs(List<String> names, boolean vector, Invalid invalid, boolean keepSparse)
    implements Serializable {
  /** The values of {@link GHistParams#handleInvalid}. */
  enum Invalid {
    KEEP,
    NAN,
    SKIP,
    ERROR
  }

  static Outputs of(GHistParams<?> stage, Inputs inputs, StructType schema) {
    String one = Settings.orNull(stage, stage.outputCol());
    String[] many = Settings.orNull(stage, stage.outputCols());
    require((one == null) != (many == null), "set either outputCol or outputCols");
    List<String> names = one != null ? List.of(one) : many != null ? List.of(many) : List.of();
    require(
        one != null || names.size() == inputs.features().size(),
        "there are %d input columns, but %d in outputCols",
        inputs.features().size(),
        names.size());
    Set<String> taken = new HashSet<>(List.of(schema.fieldNames()));
    names.forEach(name -> require(taken.add(name), "the output column '%s' exists already", name));
    return new Outputs(
        names,
        inputs.isVector() || (one != null && !stage.isDefined(stage.inputCol())),
        Invalid.valueOf(stage.getOrDefault(stage.handleInvalid()).toUpperCase(Locale.ROOT)),
        inputs.isVector() && (Boolean) stage.getOrDefault(stage.keepSparse()));
  }

  /** Adds the columns to a schema, as far as they are known before there are cuts. */
  StructType appendTo(StructType schema) {
    return append(
        schema, _ -> vector ? Metadata.empty() : NominalAttribute.defaultAttr().toMetadata());
  }

  /** Adds the columns with the attributes that Spark's learners and encoders read. */
  StructType appendTo(StructType schema, PartBinning binning) {
    List<FeatureCuts> features = binning.cuts().get().features();
    return append(
        schema, i -> vector ? group(features, binning) : nominal(features.get(i)).toMetadata());
  }

  private StructType append(StructType schema, IntFunction<Metadata> metadata) {
    Stream<StructField> added =
        IntStream.range(0, names.size())
            .mapToObj(
                i ->
                    new StructField(
                        names.get(i),
                        vector ? SQLDataTypes.VectorType() : DataTypes.DoubleType,
                        false,
                        metadata.apply(i)));
    return new StructType(
        Stream.concat(Arrays.stream(schema.fields()), added).toArray(StructField[]::new));
  }

  /** In a vector only categories are nominal, so that trees split the bins of numbers in order. */
  private Metadata group(List<FeatureCuts> features, PartBinning binning) {
    boolean fromVector = binning.heading().vector() != null;
    if (fromVector && features.stream().noneMatch(FeatureCuts::isCategorical)) {
      return new AttributeGroup(names.getFirst(), features.size()).toMetadata();
    }
    int[] origins = keepSparse ? binning.absentBins() : new int[features.size()];
    Attribute[] attributes = new Attribute[features.size()];
    for (int f = 0; f < attributes.length; f++) {
      FeatureCuts feature = features.get(f);
      Attribute kind =
          feature.isCategorical() && origins[f] == 0
              ? nominal(feature)
              : NumericAttribute.defaultAttr();
      attributes[f] = fromVector || feature.name().isEmpty() ? kind : kind.withName(feature.name());
    }
    return new AttributeGroup(names.getFirst(), attributes).toMetadata();
  }

  private NominalAttribute nominal(FeatureCuts feature) {
    int values = feature.bins() + (invalid == Invalid.KEEP ? 1 : 0);
    if (!feature.isCategorical()) {
      return NominalAttribute.defaultAttr().withNumValues(values);
    }
    // The names of the extra values follow StringIndexer's "__unknown".
    String[] texts = Arrays.copyOf(feature.categories().toArray(String[]::new), values);
    Arrays.fill(texts, feature.categories().size(), values, "__missing");
    feature.otherBin().ifPresent(bin -> texts[bin] = "__other");
    return NominalAttribute.defaultAttr().withValues(texts);
  }
}
