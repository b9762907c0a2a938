package io.ghist.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.support.GHistException;
import java.util.stream.Stream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("spark")
class BadInputTest {
  private final SparkSession spark = Sessions.local();
  private final Dataset<Row> data =
      spark
          .range(0, 10, 1, 2)
          .selectExpr(
              "id as x", "string(id) as s", "array(id) as list", "7 - id as w", "0 as zero");

  @Test
  void parametersMustSuitEachOtherAndTheSchema() {
    refused(() -> new GHistDiscretizer().fit(data), "set inputCol or inputCols");
    refused(() -> on("x").setInputCol("s").fit(data), "inputCol or inputCols, not both");
    refused(() -> on("X").fit(data), "no column 'X' to bin; it is struct<x:bigint");
    refused(() -> on("x", "x").fit(data), "'x' is among the input columns twice");
    refused(() -> on("list").fit(data), "column 'list' is array<bigint>, but ghist takes");
    refused(() -> on("x").fit(data.select("x", "x")), "several columns named 'x'");
    refused(() -> on("x").setWeightCol("x").fit(data), "both an input and the weight");
    refused(() -> on("x").setWeightCol("s").fit(data), "'s' is string, which cannot be the weight");
    refused(() -> on("x").setOutputCol("s").fit(data), "output column 's' exists already");
    refused(() -> on("x").setOutputCols(new String[] {"a", "b"}).fit(data), "but 2 in outputCols");
    refused(() -> on("x").transformSchema(data.schema()), "set either outputCol or outputCols");
    refused(() -> on("x").setMaxBins(1), "maxBins given invalid value 1");
    refused(() -> on("x").setDevice("tpu"), "not 'tpu'");
    refused(() -> on("x").setHandleInvalid("drop"), "invalid value drop");
    refused(
        () -> on("value").fit(spark.readStream().format("rate").load()), "no streaming dataset");
  }

  @Test
  void badDataIsNamed() {
    fails(() -> on("x").fit(data.filter("x < 0")), "the dataset has no rows to take cuts from");
    fails(
        () -> on("x").setWeightCol("w").fit(data),
        "partition 1: weight column 'w' is -1.0 in row 3");
    fails(() -> on("x").setWeightCol("zero").fit(data), "'zero' is 0 in every row");
    fails(
        () -> on("x").setCategoricalCols(new String[] {"y"}).fit(data),
        "no column 'y' to make categorical");
    fails(() -> on("x").setDevice("opencl:99").fit(data), "no device opencl:99");
    fails(() -> on("v").fit(vectors(Vectors.dense(1, 2), null)), "'v' has a null where a vector");
    fails(() -> on("v").fit(vectors(Vectors.zeros(2), Vectors.zeros(3))), "must all have one size");
    fails(() -> on("v").fit(vectors(Vectors.zeros(0))), "a vector of 0 elements");
    fails(
        () -> on("id").fit(spark.range(0, 1_100_000, 1, 2).selectExpr("string(id) as id")),
        "column 'id' has more than 1048576 distinct texts");
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isZero();
  }

  @Test
  void newDataMustSuitTheCuts() {
    GHistModel model = on("x").setOutputCol("bins").fit(data);
    refused(() -> model.transform(data.drop("x")), "no column 'x' to bin");
    refused(() -> model.setLabelCol("y").writeIndex(data, "unused"), "no column 'y' for the label");
    assertThatThrownBy(() -> model.transform(data.selectExpr("s as x")).collect())
        .hasMessageContaining("has categories in column 'x', but the saved cuts are for numbers");
    refused(() -> model.setInputCols(new String[] {"s"}).transform(data), "no cuts for column 's'");
    assertThatThrownBy(
            () ->
                model
                    .setInputCols(new String[] {"v"})
                    .transform(vectors(Vectors.zeros(2)))
                    .collect())
        .hasMessageContaining("vectors of 2 elements, but the cuts are for 1 features");
  }

  private static GHistDiscretizer on(String... columns) {
    return new GHistDiscretizer().setInputCols(columns);
  }

  private Dataset<Row> vectors(Vector... vectors) {
    return spark.createDataFrame(
        Stream.of(vectors).map(vector -> RowFactory.create(new Object[] {vector})).toList(),
        new StructType().add("v", SQLDataTypes.VectorType()));
  }

  private static void refused(ThrowingCallable call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
  }

  private static void fails(ThrowingCallable call, String message) {
    assertThatThrownBy(call).isInstanceOf(GHistException.class).hasMessageContaining(message);
  }
}
