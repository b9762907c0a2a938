package io.ghist.spark;

import io.ghist.PartBinning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.PrunedScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A dataset with its bins. An expression would see one row at a time, which no back end takes, and
 * an RDD would run the dataset's shuffles at once. A relation waits for a query, and learns from it
 * which columns are needed.
 */
final class BinnedRelation extends BaseRelation implements PrunedScan {
  private final Dataset<?> dataset;
  private final Inputs inputs;
  private final Outputs outputs;
  private final PartBinning binning;
  private final StructType schema;

  private BinnedRelation(
      Dataset<?> dataset, Inputs inputs, Outputs outputs, PartBinning binning, StructType schema) {
    this.dataset = dataset;
    this.inputs = inputs;
    this.outputs = outputs;
    this.binning = binning;
    this.schema = schema;
  }

  /** Returns a dataset's columns, followed by the outputs. */
  static Dataset<Row> of(Dataset<?> dataset, Inputs inputs, Outputs outputs, PartBinning binning) {
    Partitions.checkIsBatch(dataset);
    StructType schema = outputs.appendTo(dataset.schema(), binning);
    // Spark asks a relation for columns by name, and a join can leave two of one name.
    boolean repeats = Stream.of(schema.fieldNames()).distinct().count() < schema.size();
    Dataset<Row> binned =
        dataset
            .sparkSession()
            .baseRelationToDataFrame(
                new BinnedRelation(
                    dataset, inputs, outputs, binning, repeats ? numbered(schema) : schema));
    return repeats ? binned.toDF(schema.fieldNames()) : binned;
  }

  @Override
  public SQLContext sqlContext() {
    return dataset.sparkSession().sqlContext();
  }

  @Override
  public StructType schema() {
    return schema;
  }

  /** Lets Spark go on broadcasting a small dataset in a join. */
  @Override
  public long sizeInBytes() {
    double before = dataset.queryExecution().optimizedPlan().stats().sizeInBytes().doubleValue();
    return (long) (before * schema.defaultSize() / dataset.schema().defaultSize());
  }

  /** Says that the rows of {@link #buildScan} are Spark's internal ones. */
  @Override
  public boolean needConversion() {
    return false;
  }

  @Override
  @SuppressWarnings("unchecked") // See needConversion.
  public RDD<Row> buildScan(String[] required) {
    return (RDD<Row>) (RDD<?>) scan(Arrays.stream(required).map(schema::fieldIndex).toList()).rdd();
  }

  @Override
  public String toString() {
    return "GHistBins";
  }

  private JavaRDD<InternalRow> scan(List<Integer> required) {
    int firstOutput = dataset.schema().size();
    SequencedSet<Integer> read = new LinkedHashSet<>(required);
    boolean binsWanted = read.removeIf(position -> position >= firstOutput);
    if (!binsWanted && outputs.invalid() != Outputs.Invalid.SKIP) {
      return new Scan(dataset, required).rows();
    }
    read.addAll(inputs.positions());
    List<Integer> selected = new ArrayList<>(read);
    int[] ordinals =
        required.stream()
            .mapToInt(
                at -> at < firstOutput ? selected.indexOf(at) : selected.size() + at - firstOutput)
            .toArray();
    Scan scan = new Scan(dataset, selected);
    Broadcast<Parcel<BinnedRows.Plan>> plan =
        JavaSparkContext.fromSparkContext(dataset.sparkSession().sparkContext())
            .broadcast(
                new Parcel<>(
                    new BinnedRows.Plan(
                        inputs,
                        outputs,
                        binning,
                        selected,
                        typesOf(selected),
                        typesOf(required),
                        ordinals)));
    return scan.batches()
        .map(
            batches ->
                batches.mapPartitions(each -> BinnedRows.ofBatches(each, plan.value().content)))
        .orElseGet(
            () -> scan.rows().mapPartitions(each -> BinnedRows.ofRows(each, plan.value().content)));
  }

  private static StructType numbered(StructType schema) {
    StructField[] fields = schema.fields().clone();
    Arrays.setAll(
        fields,
        i ->
            fields[i].copy(
                "c" + i, fields[i].dataType(), fields[i].nullable(), fields[i].metadata()));
    return new StructType(fields);
  }

  private StructType typesOf(List<Integer> positions) {
    StructField[] fields = schema.fields();
    return new StructType(
        positions.stream()
            .map(at -> DataTypes.createStructField("", fields[at].dataType(), true))
            .toArray(StructField[]::new));
  }
}
