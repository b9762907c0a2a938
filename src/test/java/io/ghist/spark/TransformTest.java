package io.ghist.spark;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.GHist;
import io.ghist.data.Absent;
import io.ghist.data.Column;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.attribute.Attribute;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("spark")
class TransformTest {
  private final SparkSession spark = Sessions.local();

  /** One partition of these takes several blocks, and more than the first batch. */
  @ParameterizedTest
  @EnumSource
  void aVectorHoldsTheBinsOfOneMachine(Sample.Kind kind) {
    Sample sample = new Sample(kind, kind == Sample.Kind.DENSE_VECTORS ? 30_000 : 90_000);
    try (GHistIndexMatrix expected = sample.builder().ignore("w").build().index(sample.table())) {
      GHistModel model = GHistModel.of(expected.cuts()).setOutputCol("bins");
      if (kind != Sample.Kind.COLUMNS) {
        model.setInputCol("v");
      }
      Checks.assertSameBins(model.transform(sample.dataset(spark, 1)), expected);
    }
  }

  /** With few bins Spark's batches are binned one by one, and with many they are joined. */
  @ParameterizedTest
  @ValueSource(ints = {255, 20_000})
  void aColumnarSourceGivesTheSame(int maxBins, @TempDir Path folder) {
    Sample sample = new Sample(Sample.Kind.COLUMNS, 25_000);
    sample.dataset(spark, 1).write().parquet(folder + "/data");
    Dataset<Row> data = spark.read().parquet(folder + "/data");
    assertThat(new Scan(data, List.of(0, 4)).batches()).isPresent();
    GHistModel model = sample.stage().setMaxBins(maxBins).setWeightCol("w").fit(data);
    try (GHistIndexMatrix expected =
        sample.builder().maxBins(maxBins).weight("w").build().index(sample.table())) {
      assertThat(model.cuts()).isEqualTo(expected.cuts());
      Checks.assertSameBins(model.transform(data), expected);
      List<Row> kept = model.transform(data).select("y", "bins", "g").collectAsList();
      assertThat(kept.stream().map(row -> row.get(0) + " " + row.get(2)).toList())
          .isEqualTo(
              data.collectAsList().stream().map(row -> row.get(7) + " " + row.get(8)).toList());
    }
  }

  @Test
  void aCacheIsReadInTheOrderAsked() {
    Dataset<Row> data = spark.range(0, 3, 1, 1).selectExpr("id as a", "-id as b", "7 as c").cache();
    GHistDiscretizer stage = new GHistDiscretizer().setInputCols(new String[] {"b", "a"});
    Dataset<Row> binned = stage.setOutputCols(new String[] {"p", "q"}).fit(data).transform(data);
    assertThat(texts(binned.select("q", "c", "p", "a")))
        .containsExactly("[0.0,7,2.0,0]", "[1.0,7,1.0,1]", "[2.0,7,0.0,2]");
    data.unpersist(true);
  }

  @Test
  void aCacheThatSparkWouldReadByRowsGivesTheSameBins() {
    String[] columns = IntStream.range(0, 104).mapToObj(i -> "x" + i).toArray(String[]::new);
    List<String> types = List.of("int", "long", "float", "double");
    Dataset<Row> data =
        spark
            .range(0, 3000, 1, 2)
            .selectExpr(
                IntStream.range(0, columns.length)
                    .mapToObj(
                        i ->
                            "cast(nullif(hash(id, %d) %% 999, %d) as %s) as x%1$d"
                                .formatted(i, i % 3 * 600, types.get(i % 4)))
                    .toArray(String[]::new));
    GHistDiscretizer stage = new GHistDiscretizer().setInputCols(columns).setOutputCol("bins");
    List<String> expected = texts(stage.fit(data).transform(data));
    data.cache();
    assertThat(texts(stage.fit(data).transform(data))).isEqualTo(expected);
    data.unpersist(true);
  }

  @Test
  void sparseVectorsCanStaySparse() {
    Sample sample = new Sample(Sample.Kind.MIXED_VECTORS, 3000);
    Dataset<Row> data = sample.dataset(spark, 7);
    try (GHistIndexMatrix zero = sample.builder().ignore("w").build().index(sample.table());
        GHistIndexMatrix missing =
            sample.builder().ignore("w").absent(Absent.MISSING).build().index(sample.table())) {
      GHistModel model = GHistModel.of(zero.cuts()).setInputCol("v").setOutputCol("bins");
      Checks.assertVectors(
          model.setKeepSparse(true).setHandleInvalid("nan").transform(data),
          zero,
          (f, bin) -> bin < 0 ? Double.NaN : bin - zero.unstoredBin(f));
      model = GHistModel.of(missing.cuts()).setInputCol("v").setOutputCol("bins");
      Checks.assertVectors(model.transform(data), missing, (_, bin) -> Math.max(0, bin));
      Checks.assertVectors(model.setKeepSparse(true).transform(data), missing, (_, bin) -> bin + 1);
    }
  }

  @Test
  void wideVectorsCostWhatTheyStore() {
    int width = 1 << 18;
    List<Integer> numbers = IntStream.range(0, 20_000).boxed().toList();
    Dataset<Row> data =
        spark.createDataFrame(
            JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(numbers, 2)
                .map(
                    row ->
                        RowFactory.create(
                            Vectors.sparse(
                                width,
                                new int[] {0, 1 + 13 * row},
                                new double[] {row % 3 + 1, -1}))),
            new StructType().add("v", SQLDataTypes.VectorType()));
    GHistModel model =
        new GHistDiscretizer().setInputCol("v").setOutputCol("bins").setKeepSparse(true).fit(data);
    assertThat(model.cuts().totalBins()).isEqualTo(width + 2 + numbers.size());
    Vector last = (Vector) model.transform(data).select("bins").collectAsList().getLast().get(0);
    assertThat(last.toSparse().indices()).containsExactly(0, 1 + 13 * 19_999);
    assertThat(last.toSparse().values()).containsExactly(1, -1);
  }

  @Test
  void columnsKeepTheirNamesAndGetTheirBins() {
    Dataset<Row> data =
        spark
            .sql("values (10, 'b', 1, array(1)), (null, 'a', 2, array(2)), (30, null, 3, null)")
            .toDF("a.b `c`", "Text x", "text X", "other");
    GHistModel model =
        new GHistDiscretizer()
            .setInputCols(new String[] {"Text x", "a.b `c`"})
            .setOutputCols(new String[] {"t.bin", "n bin"})
            .fit(data);
    Dataset<Row> binned = model.transform(data);
    assertThat(binned.schema()).isEqualTo(model.transformSchema(data.schema()));
    assertThat(texts(binned))
        .containsExactly(
            "[10,b,1,ArraySeq(1),1.0,0.0]",
            "[null,a,2,ArraySeq(2),0.0,2.0]",
            "[30,null,3,null,2.0,1.0]");
    assertThat(texts(binned.select(col("`n bin`"), col("other")).filter("`n bin` < 2")))
        .containsExactly("[0.0,ArraySeq(1)]", "[1.0,null]");
    assertThat(binned.count()).isEqualTo(3);
    NominalAttribute text = (NominalAttribute) Attribute.fromStructField(binned.schema().apply(4));
    assertThat(text.values().get()).containsExactly("a", "b", "__missing");
  }

  @Test
  void otherColumnsMayShareAName() {
    Dataset<Row> data = spark.sql("values (1, 5, 6), (2, 7, 8)").toDF("x", "id", "id");
    Dataset<Row> binned =
        new GHistDiscretizer().setInputCol("x").setOutputCol("bin").fit(data).transform(data);
    assertThat(binned.columns()).containsExactly("x", "id", "id", "bin");
    assertThat(texts(binned)).containsExactly("[1,5,6,0.0]", "[2,7,8,1.0]");
  }

  @Test
  void missingValuesAndUnseenCategoriesAreHandledAsAsked() {
    HistogramCuts cuts =
        GHist.builder()
            .build()
            .cuts(
                Table.of(
                    Column.of("x", new double[] {1, 2}), Column.of("s", new String[] {"a", "b"})));
    Dataset<Row> data =
        spark.sql("values ('b', 2F), ('new', 0F), ('a', float('nan'))").toDF("s", "x");
    GHistModel model = GHistModel.of(cuts).setOutputCol("bins");
    assertThat(texts(model.transform(data).select("bins")))
        .containsExactly("[[1.0,1.0]]", "[[0.0,2.0]]", "[[2.0,0.0]]");
    AttributeGroup group = AttributeGroup.fromStructField(model.transform(data).schema().apply(2));
    assertThat(group.getAttr("x").isNumeric()).isTrue();
    assertThat(group.getAttr("s").isNominal()).isTrue();
    assertThat(texts(model.setHandleInvalid("nan").transform(data).select("bins")))
        .containsExactly("[[1.0,1.0]]", "[[0.0,NaN]]", "[[NaN,0.0]]");
    assertThat(texts(model.setHandleInvalid("skip").transform(data).select("s")))
        .containsExactly("[b]");
    assertThat(model.transform(data).count()).isEqualTo(1);
    assertThatThrownBy(() -> model.setHandleInvalid("error").transform(data.limit(2)).collect())
        .hasMessageContaining("feature 's' has a missing value or an unseen category");
  }

  @Test
  void cutsMeetAVectorByPosition() {
    HistogramCuts cuts =
        GHist.builder()
            .build()
            .cuts(Table.of(Column.of("b", new int[] {0, 5}), Column.of("a", new float[] {-1, 0})));
    Dataset<Row> data =
        spark.createDataFrame(
            List.of(
                RowFactory.create(Vectors.dense(7, -3)),
                RowFactory.create(Vectors.sparse(2, new int[0], new double[0]))),
            new StructType().add("v", SQLDataTypes.VectorType()));
    List<Row> rows =
        GHistModel.of(cuts).setInputCol("v").setOutputCol("bins").transform(data).collectAsList();
    assertThat(rows)
        .map(row -> row.get(1))
        .containsExactly(Vectors.dense(1, 0), Vectors.dense(0, 1));
  }

  /** Each partition has buffers of over 4 MB. */
  @Test
  void aTaskDropsTheBuffersOfPartitionsThatItHasRead() {
    String[] columns = IntStream.range(0, 8).mapToObj(i -> "id as x" + i).toArray(String[]::new);
    Dataset<Row> data = spark.range(0, 100, 1, 100).selectExpr(columns);
    GHistModel model =
        new GHistDiscretizer().setInputCols(data.columns()).setOutputCol("bins").fit(data.limit(9));
    List<Long> growth =
        model
            .transform(data)
            .coalesce(1)
            .javaRDD()
            .mapPartitions(
                rows -> {
                  long before = liveHeap();
                  rows.forEachRemaining(_ -> {});
                  return List.of(liveHeap() - before).iterator();
                })
            .collect();
    assertThat(growth.getFirst()).isLessThan(200L << 20);
  }

  private static long liveHeap() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  private static List<String> texts(Dataset<Row> data) {
    return data.collectAsList().stream().map(Row::toString).toList();
  }
}
