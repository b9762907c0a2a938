package io.ghist.spark;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.GHist;
import io.ghist.data.Absent;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("spark")
class FitTest {
  private final SparkSession spark = Sessions.local();

  /**
   * 100,000 rows of six columns, or 14,000 entries of a vector's feature, are too many to gather.
   */
  @ParameterizedTest
  @CsvSource({
    "COLUMNS, 100000, 1, true, zero",
    "COLUMNS, 100000, 7, false, zero",
    "COLUMNS, 100000, 64, true, zero",
    "COLUMNS, 40, 64, false, zero",
    "DENSE_VECTORS, 20000, 7, true, zero",
    "MIXED_VECTORS, 40000, 1, false, zero",
    "MIXED_VECTORS, 40000, 7, true, missing",
    "MIXED_VECTORS, 40000, 64, true, zero",
  })
  void theCutsAreThoseOfOneMachine(
      Sample.Kind kind, int rows, int partitions, boolean weighted, String absent) {
    Sample sample = new Sample(kind, rows);
    GHist.Builder one = sample.builder().missing(-999).absent(Absent.parse(absent));
    GHistDiscretizer stage = sample.stage().setMissing(-999).setAbsent(absent);
    GHistModel model =
        stage.setWeightCol(weighted ? "w" : "").fit(sample.dataset(spark, partitions));
    assertThat(model.cuts())
        .isEqualTo((weighted ? one.weight("w") : one.ignore("w")).build().cuts(sample.table()));
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "COLUMNS, zero",
    "DENSE_VECTORS, zero",
    "MIXED_VECTORS, zero",
    "MIXED_VECTORS, missing"
  })
  void theDriverFindsTheSameCutsInASmallDataset(Sample.Kind kind, String absent) {
    spark.conf().unset(Partitions.FETCH_BYTES);
    try {
      theCutsAreThoseOfOneMachine(kind, 3000, 5, true, absent);
    } finally {
      spark.conf().set(Partitions.FETCH_BYTES, 0);
    }
  }

  @Test
  void everyTypeHasTheCutsOfItsParquetFile(@TempDir Path folder) throws IOException {
    Dataset<Row> data =
        spark
            .range(0, 3000, 1, 3)
            .selectExpr(
                "id % 3 = 0 as boolean",
                "cast(id % 256 - 128 as byte) as byte",
                "cast(id * 7 - 9000 as short) as short",
                "if(id % 5 = 0, null, cast(id * id as int)) as int",
                "9007199254740993 + id as long",
                "cast(id / 7 as float) as float",
                "sin(id) as double",
                "cast(id / 7 as decimal(9, 3)) as small",
                "cast(id * 1234567.0123456789 / 7 as decimal(38, 20)) as large",
                "date_from_unix_date(cast(id - 100 as int)) as date",
                "timestamp_micros(1700000000000000 + id * 1001) as timestamp",
                "cast(timestamp_micros(id * 77) as timestamp_ntz) as local",
                "if(id % 4 = 0, null, repeat('é', cast(id % 7 as int))) as string",
                "date_from_unix_date(cast(id % 5 as int)) as day");
    Path file = folder.resolve("parquet");
    spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
    data.write().parquet(file.toString());
    String[] features = Arrays.copyOfRange(data.columns(), 1, data.columns().length);
    GHistDiscretizer stage =
        new GHistDiscretizer().setMaxBins(16).setCategoricalCols(new String[] {"day"});
    GHist.Builder one = GHist.builder().maxBins(16).categorical("day");

    assertThat(stage.setInputCols(data.columns()).fit(data).cuts())
        .isEqualTo(one.build().cuts(file));
    assertThat(stage.fit(spark.read().parquet(file.toString())).cuts())
        .isEqualTo(one.build().cuts(file));
    stage
        .setInputCols(features)
        .setLabelCol("boolean")
        .fit(data)
        .writeIndex(data, folder + "/index");
    try (GHistIndexMatrix expected = one.label("boolean").build().index(file)) {
      Checks.assertSameBytes(folder.resolve("index"), expected);
    }
  }

  @Test
  void theOrderOfTheRowsMovesNoCut() {
    Sample sample = new Sample(Sample.Kind.COLUMNS, 5000);
    Dataset<Row> data = sample.dataset(spark, 2);
    HistogramCuts expected = sample.builder().weight("w").build().cuts(sample.table());
    assertThat(sample.stage().setWeightCol("w").fit(data.repartition(5, col("city"))).cuts())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @EnumSource(names = {"COLUMNS", "MIXED_VECTORS"})
  void executorsCountAndBinOnOpenCl(Sample.Kind kind) {
    TestDevices.openCl();
    Sample sample = new Sample(kind, kind == Sample.Kind.COLUMNS ? 90_000 : 30_000);
    Dataset<Row> data = sample.dataset(spark, 3);
    GHistModel model = sample.stage().setWeightCol("w").setDevice("opencl").fit(data);
    try (GHistIndexMatrix expected = sample.builder().weight("w").build().index(sample.table())) {
      assertThat(model.cuts()).isEqualTo(expected.cuts());
      Checks.assertSameBins(model.transform(data), expected);
    }
  }
}
