package io.ghist.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.index.GHistIndexMatrix;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two executor processes on loopback, with Kryo. It needs the environment that the POM sets. */
@Tag("spark")
@Timeout(240)
class ClusterTest {
  private static SparkSession spark;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws IOException {
    // The worker wants to see an installation, and then takes all classes from the extra path.
    Path home = Path.of(System.getenv("SPARK_HOME"));
    Files.createDirectories(home.resolve("jars"));
    Files.writeString(home.resolve("RELEASE"), "");
    spark =
        Sessions.builder("local-cluster[2,1,1024]")
            .config("spark.executor.memory", "700m")
            .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
            .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.locality.wait", 0)
            .config(Partitions.FETCH_BYTES, 0)
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Test
  void columnsGiveTheIndexOfOneMachineThoughAnExecutorDies() throws IOException {
    Sample sample = new Sample(Sample.Kind.COLUMNS, 90_000);
    String death = folder.resolve("death").toString();
    long driver = ProcessHandle.current().pid();
    JavaRDD<Row> rows =
        sample
            .rdd(spark, 7)
            .mapPartitionsWithIndex(
                (part, own) -> {
                  // It takes the blocks of its earlier partitions with it.
                  if (part == 6
                      && ProcessHandle.current().pid() != driver
                      && Path.of(death).toFile().createNewFile()) {
                    Runtime.getRuntime().halt(1);
                  }
                  return own;
                },
                false);
    check(sample, spark.createDataFrame(rows, sample.schema()));
    assertThat(Path.of(death)).exists();
  }

  @Test
  void vectorsGiveTheIndexOfOneMachine() throws IOException {
    Sample sample = new Sample(Sample.Kind.MIXED_VECTORS, 30_000);
    check(sample, sample.dataset(spark, 12));
  }

  private void check(Sample sample, Dataset<Row> data) throws IOException {
    GHistModel model = sample.stage().setWeightCol("w").setLabelCol("y").setGroupCol("g").fit(data);
    // The path is relative, and the executors have other working folders.
    model.writeIndex(data, Path.of("").toAbsolutePath().relativize(folder) + "/index");
    try (GHistIndexMatrix expected = sample.builder().weight("w").build().index(sample.table())) {
      Checks.assertSameBytes(folder.resolve("index"), expected);
      Checks.assertSameBins(model.transform(data), expected);
    }
  }
}
