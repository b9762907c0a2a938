package io.ghist.spark;

import io.ghist.PartBinning;
import io.ghist.PartIndexing;
import io.ghist.PartSettings;
import io.ghist.index.Carried;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Layout;
import io.ghist.parts.SharedCuts;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * Bins datasets with the cuts that {@link GHistDiscretizer} found, or with any others. Columns meet
 * their cuts by name, and the elements of a vector by position.
 */
public final class GHistModel extends Model<GHistModel>
    implements GHistParams<GHistModel>, MLWritable {
  private static final long serialVersionUID = 1;
  private static final String AUTO = "auto";

  private final String uid;
  private final SharedCuts cuts;

  GHistModel(String uid, HistogramCuts cuts) {
    this.uid = uid;
    this.cuts = new SharedCuts(cuts);
    Settings.setDefaults(this);
    setDefault(layout(), AUTO);
    setDefault(bits(), 0);
  }

  /** Makes a model of existing cuts. Unless others are set, its inputs are all their features. */
  public static GHistModel of(HistogramCuts cuts) {
    return new GHistModel(Identifiable.randomUID("ghist"), cuts);
  }

  /** Returns the reader of saved models. */
  public static MLReader<GHistModel> read() {
    return new ModelFiles.Reader();
  }

  /** Loads a model that {@code save} wrote. */
  public static GHistModel load(String path) {
    return read().load(path);
  }

  /** Returns the cuts, in which element i of a fitted vector is the feature "i". */
  public HistogramCuts cuts() {
    return cuts.get();
  }

  /** The layout of a written index: {@code dense}, {@code sparse} or, by default, the smaller. */
  public Param<String> layout() {
    return new Param<>(
        this,
        "layout",
        "the layout of a written index: auto, dense or sparse",
        ParamValidators.inArray(new String[] {AUTO, "dense", "sparse"}));
  }

  /** The width of a written index: 8, 16 or 32, or by default 0 for the narrowest. */
  public IntParam bits() {
    return new IntParam(
        this,
        "bits",
        "the width of a written index: 8, 16, 32, or 0 for the narrowest",
        ParamValidators.inArray(new Object[] {0, 8, 16, 32}));
  }

  /** Sets {@link #layout}. */
  public GHistModel setLayout(String layout) {
    return Settings.set(this, layout(), layout);
  }

  /** Sets {@link #bits}. */
  public GHistModel setBits(int bits) {
    return Settings.set(this, bits(), bits);
  }

  @Override
  public String uid() {
    return uid;
  }

  @Override
  public Dataset<Row> transform(Dataset<?> dataset) {
    Inputs inputs = Inputs.of(this, dataset.schema(), cuts());
    Outputs outputs = Outputs.of(this, inputs, dataset.schema());
    return BinnedRelation.of(dataset, inputs, outputs, binning(inputs, Map.of()));
  }

  @Override
  public StructType transformSchema(StructType schema) {
    Inputs inputs = Inputs.of(this, schema, cuts());
    return Outputs.of(this, inputs, schema).appendTo(schema, binning(inputs, Map.of()));
  }

  /**
   * Writes a dataset's index, with its label, weight and group if they are set, as one file for
   * each partition. {@link io.ghist.format.IndexFile#read} opens the folder as one index.
   *
   * @param folder a path of any Hadoop file system, at which there is nothing or an empty folder
   */
  public void writeIndex(Dataset<?> dataset, String folder) {
    Map<Carried, String> carried = Settings.carried(this);
    Inputs inputs = Inputs.of(this, dataset.schema(), cuts()).with(carried, dataset.schema());
    PartFiles files = PartFiles.in(folder, dataset.sparkSession());
    String layout = getOrDefault(layout());
    try (Partitions partitions = new Partitions(dataset, inputs)) {
      files.write(
          partitions,
          PartIndexing.plan(
              partitions,
              binning(inputs, carried),
              layout.equals(AUTO) ? null : Layout.valueOf(layout.toUpperCase(Locale.ROOT)),
              (Integer) getOrDefault(bits())));
    }
  }

  @Override
  public GHistModel copy(ParamMap extra) {
    return copyValues(new GHistModel(uid, cuts()), extra).setParent(parent());
  }

  @Override
  public MLWriter write() {
    return new ModelFiles.Writer(this);
  }

  private PartBinning binning(Inputs inputs, Map<Carried, String> carried) {
    return new PartBinning(
        inputs.heading(),
        inputs.isVector() ? cuts : cuts.only(inputs.features()),
        PartSettings.forBinning(carried, getOrDefault(device())));
  }
}
