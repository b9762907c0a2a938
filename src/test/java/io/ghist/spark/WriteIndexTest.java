package io.ghist.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.GHist;
import io.ghist.data.Column;
import io.ghist.data.Table;
import io.ghist.format.IndexFile;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Layout;
import io.ghist.support.GHistException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("spark")
class WriteIndexTest {
  private final SparkSession spark = Sessions.local();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "COLUMNS, 64, auto, 0",
    "COLUMNS, 1, sparse, 32",
    "DENSE_VECTORS, 7, auto, 16",
    "MIXED_VECTORS, 7, auto, 0",
    "MIXED_VECTORS, 7, dense, 0",
  })
  void thePartsAreTheIndexOfOneMachine(Sample.Kind kind, int partitions, String layout, int bits)
      throws IOException {
    Sample sample = new Sample(kind, 8000);
    GHist.Builder one = sample.builder().weight("w");
    if (!layout.equals("auto")) {
      one.layout(Layout.valueOf(layout.toUpperCase(Locale.ROOT)));
    }
    try (GHistIndexMatrix expected =
        (bits == 0 ? one : one.bits(bits)).build().index(sample.table())) {
      GHistModel model = GHistModel.of(expected.cuts()).setLayout(layout).setBits(bits);
      if (kind != Sample.Kind.COLUMNS) {
        model.setInputCol("v");
      }
      model.setLabelCol("y").setWeightCol("w").setGroupCol("g");
      model.writeIndex(sample.dataset(spark, partitions), folder.toString());
      Checks.assertSameBytes(folder, expected);
    }
    assertThat(folder.toFile().list((_, name) -> name.endsWith(".ghist"))).hasSize(partitions);
    assertThat(folder.resolve("part-00000-of-%05d.ghist".formatted(partitions))).exists();
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isZero();
  }

  @Test
  void oneMissingCellWidensEveryPart() throws IOException {
    Dataset<Row> data =
        spark.range(0, 1000, 1, 4).selectExpr("if(id = 999, null, double(id)) as x");
    new GHistDiscretizer()
        .setInputCol("x")
        .setMaxBins(256)
        .fit(data)
        .writeIndex(data, folder.toString());
    double[] values =
        IntStream.range(0, 1000).mapToDouble(i -> i == 999 ? Double.NaN : i).toArray();
    try (GHistIndexMatrix first = IndexFile.read(folder.resolve("part-00000-of-00004.ghist"));
        GHistIndexMatrix expected =
            GHist.builder().maxBins(256).build().index(Table.of(Column.of("x", values)))) {
      assertThat(first.bits()).isEqualTo(16);
      Checks.assertSameBytes(folder, expected);
    }
  }

  @Test
  void aDatasetWithoutPartitionsGivesOneEmptyPart() {
    Dataset<Row> data = spark.range(10).toDF();
    new GHistDiscretizer().setInputCol("id").fit(data).writeIndex(data.limit(0), folder.toString());
    try (GHistIndexMatrix index = IndexFile.read(folder)) {
      assertThat(index.rows()).isZero();
    }
  }

  @Test
  void nothingIsOverwritten() throws IOException {
    Dataset<Row> data = spark.range(10).toDF();
    GHistModel model = new GHistDiscretizer().setInputCol("id").fit(data);
    Path file = Files.writeString(folder.resolve("notes"), "mine");
    for (Path taken : new Path[] {folder, file}) {
      assertThatThrownBy(() -> model.writeIndex(data, taken.toString()))
          .isInstanceOf(GHistException.class)
          .hasMessageContaining("exists and is no empty folder");
    }
    assertThat(folder.toFile().list()).containsExactly("notes");
    assertThat(file).hasContent("mine");
  }
}
