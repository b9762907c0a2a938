package io.ghist.spark;

import io.ghist.GHist;
import io.ghist.PartCutting;
import io.ghist.PartSettings;
import io.ghist.data.Absent;
import io.ghist.data.MissingValue;
import io.ghist.index.Carried;
import io.ghist.index.HistogramCuts;
import java.util.List;
import java.util.Map;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.param.StringArrayParam;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructType;

/**
 * Finds the exact cuts of some columns, or of a column of vectors. They are the cuts that {@link
 * GHist} finds for the same rows on one machine, however the rows are partitioned.
 *
 * {@snippet :
 * GHistModel model =
 *     new GHistDiscretizer()
 *         .setInputCols(new String[] {"age", "city"})
 *         .setOutputCols(new String[] {"ageBin", "cityBin"})
 *         .fit(people);
 * Dataset<Row> binned = model.transform(people);
 * }
 *
 * <p>Parameters that do not suit each other or the schema throw {@link IllegalArgumentException},
 * and bad data throws {@link io.ghist.support.GHistException}.
 */
public final class GHistDiscretizer extends Estimator<GHistModel>
    implements GHistParams<GHistDiscretizer>, DefaultParamsWritable {
  private static final long serialVersionUID = 1;

  private final String uid;

  /** Makes a stage with the default parameters. */
  public GHistDiscretizer() {
    this(Identifiable.randomUID("ghist"));
  }

  /** Makes a stage with a given identifier, as Spark does to copy or load one. */
  public GHistDiscretizer(String uid) {
    this.uid = uid;
    Settings.setDefaults(this);
    setDefault(maxBins(), GHist.DEFAULT_MAX_BINS);
    setDefault(categoricalCols(), new String[0]);
    setDefault(absent(), Absent.ZERO.toString());
  }

  /** Returns the reader of saved stages. */
  public static MLReader<GHistDiscretizer> read() {
    return new DefaultParamsReader<>();
  }

  /** Loads a stage that {@code save} wrote. */
  public static GHistDiscretizer load(String path) {
    return read().load(path);
  }

  /** The most bins per feature, from 2 to 2^24. The default is 255. */
  public IntParam maxBins() {
    return new IntParam(
        this,
        "maxBins",
        "the most bins per feature, from 2 to 2^24",
        ParamValidators.inRange(2, HistogramCuts.MAX_BINS));
  }

  /** The columns whose values are categories, as strings are anyway. Of a vector, "0", "1"... */
  public StringArrayParam categoricalCols() {
    return new StringArrayParam(
        this, "categoricalCols", "the columns, or positions in the vector, that hold categories");
  }

  /** One number or text that is missing in every feature besides null and NaN. */
  public Param<String> missing() {
    return new Param<>(this, "missing", "a number or text that is missing besides null and NaN");
  }

  /** What an entry is that a sparse vector lacks: {@code zero}, the default, or {@code missing}. */
  public Param<String> absent() {
    return new Param<>(
        this,
        "absent",
        "what an entry is that a sparse vector lacks: zero or missing",
        ParamValidators.inArray(new String[] {Absent.ZERO.toString(), Absent.MISSING.toString()}));
  }

  /** Sets {@link #maxBins}. */
  public GHistDiscretizer setMaxBins(int maxBins) {
    return Settings.set(this, maxBins(), maxBins);
  }

  /** Sets {@link #categoricalCols}. */
  public GHistDiscretizer setCategoricalCols(String[] columns) {
    return Settings.set(this, categoricalCols(), columns.clone());
  }

  /** Sets {@link #missing} to a number, such as -999. */
  public GHistDiscretizer setMissing(double value) {
    Number number = MissingValue.of(value);
    return number == null ? (GHistDiscretizer) clear(missing()) : setMissing(number.toString());
  }

  /** Sets {@link #missing}. */
  public GHistDiscretizer setMissing(String value) {
    return Settings.set(this, missing(), value);
  }

  /** Sets {@link #absent}. */
  public GHistDiscretizer setAbsent(String absent) {
    return Settings.set(this, absent(), absent);
  }

  @Override
  public String uid() {
    return uid;
  }

  @Override
  public GHistModel fit(Dataset<?> dataset) {
    Inputs inputs = Inputs.of(this, dataset.schema(), null);
    // A model may serve only to write an index, and then it needs no output.
    if (isSet(outputCol()) || isSet(outputCols())) {
      var _ = transformSchema(dataset.schema());
    }
    String weight = Settings.carried(this).get(Carried.WEIGHT);
    Map<Carried, String> carried = weight == null ? Map.of() : Map.of(Carried.WEIGHT, weight);
    PartSettings settings =
        new PartSettings(
            (Integer) getOrDefault(maxBins()),
            carried,
            List.of(getOrDefault(categoricalCols())),
            Settings.orNull(this, missing()),
            Absent.parse(getOrDefault(absent())),
            getOrDefault(device()));
    try (Partitions partitions = new Partitions(dataset, inputs.with(carried, dataset.schema()))) {
      HistogramCuts cuts = PartCutting.find(partitions, partitions.heading(), settings);
      return copyValues(new GHistModel(uid, cuts).setParent(this), ParamMap.empty());
    }
  }

  @Override
  public StructType transformSchema(StructType schema) {
    return Outputs.of(this, Inputs.of(this, schema, null), schema).appendTo(schema);
  }

  @Override
  public GHistDiscretizer copy(ParamMap extra) {
    return defaultCopy(extra);
  }
}
