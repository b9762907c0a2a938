package io.ghist.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.TaskCompletionListener;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.jdk.javaapi.CollectionConverters;

/** Tasks that fail, and blocks that are lost. The tasks run in this JVM, and share its counter. */
@Tag("spark")
class FaultsTest {
  private static final Sample SAMPLE = new Sample(Sample.Kind.COLUMNS, 90_000);
  private static final AtomicInteger READINGS = new AtomicInteger();

  private final SparkSession spark = Sessions.local();

  @TempDir Path folder;

  /** What becomes of the rows of the last partition, the so-manieth time that it is computed. */
  private interface Fault extends Serializable {
    void strike(List<Row> rows, int reading);
  }

  @BeforeEach
  void reset() {
    READINGS.set(0);
  }

  @Test
  void aTaskThatFailsInEveryPassIsRetried() throws IOException {
    // The attempt fails at its very end, when it has counted its rows or written its file.
    Dataset<Row> data =
        faulty(
            (_, _) -> {
              if (TaskContext.get().attemptNumber() == 0) {
                whenDone(
                    _ -> {
                      throw new IllegalStateException("the machine is on fire");
                    });
              }
            });
    GHistModel model = SAMPLE.stage().setWeightCol("w").setLabelCol("y").setGroupCol("g").fit(data);
    assertThat(READINGS.getAndSet(0)).isGreaterThanOrEqualTo(8);
    model.writeIndex(data, folder.toString());
    assertThat(READINGS.get()).isEqualTo(6);
    try (GHistIndexMatrix expected = SAMPLE.builder().weight("w").build().index(SAMPLE.table())) {
      Checks.assertSameBytes(folder, expected);
    }
  }

  @Test
  void rowsMayComeBackInAnotherOrder() {
    Dataset<Row> data = faulty(Collections::rotate);
    assertThat(SAMPLE.stage().fit(data).cuts())
        .isEqualTo(SAMPLE.builder().ignore("w").build().cuts(SAMPLE.table()));
    assertThat(READINGS.get()).isGreaterThanOrEqualTo(4);
  }

  @Test
  void otherRowsAreAnError() {
    Dataset<Row> data = faulty((rows, reading) -> rows.set(0, SAMPLE.row(reading > 2 ? 1 : 2)));
    assertThatThrownBy(() -> SAMPLE.stage().fit(data))
        .isInstanceOf(GHistException.class)
        .hasMessageStartingWith("partition 2 changed between two passes");
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isZero();
  }

  @Test
  void aFailedWriteLeavesNoPart() {
    GHistModel model = GHistModel.of(SAMPLE.builder().ignore("w").build().cuts(SAMPLE.table()));
    Dataset<Row> data = faulty((rows, reading) -> rows.subList(0, reading > 2 ? 1 : 0).clear());
    assertThatThrownBy(() -> model.writeIndex(data, folder.toString()))
        .isInstanceOf(GHistException.class)
        .hasMessageStartingWith("partition 2 changed between two passes");
    assertThat(folder.toFile().list((_, name) -> name.endsWith(".ghist"))).isEmpty();
  }

  /** Returns the sample in three partitions, of which the last is lost after every pass. */
  private Dataset<Row> faulty(Fault fault) {
    JavaRDD<Row> rows =
        SAMPLE
            .rdd(spark, 3)
            .mapPartitionsWithIndex(
                (part, own) -> {
                  if (part < 2) {
                    return own;
                  }
                  List<Row> all = new ArrayList<>();
                  own.forEachRemaining(all::add);
                  fault.strike(all, READINGS.incrementAndGet());
                  whenDone(_ -> dropBlocks(part));
                  return all.iterator();
                },
                false);
    return spark.createDataFrame(rows, SAMPLE.schema());
  }

  private static void whenDone(TaskCompletionListener listener) {
    TaskContext.get().addTaskCompletionListener(listener);
  }

  private static void dropBlocks(int part) {
    var manager = SparkEnv.get().blockManager();
    manager.releaseAllLocksForTask(TaskContext.get().taskAttemptId());
    CollectionConverters.asJava(
            manager.getMatchingBlockIds(id -> id.name().matches("rdd_\\d+_" + part)))
        .forEach(id -> manager.removeBlock(id, true));
  }
}
