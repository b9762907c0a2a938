package io.ghist.spark;

import io.ghist.parts.Block;
import io.ghist.parts.Heading;
import io.ghist.parts.Part;
import io.ghist.parts.Parts;
import io.ghist.parts.Site;
import io.ghist.parts.Sum;
import io.ghist.support.GHistException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.sql.Dataset;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/** A dataset's partitions as blocks, which the executors keep until this closes. */
final class Partitions implements Parts, AutoCloseable {
  /** The driver adds up results itself if they take at most this much together. */
  private static final long DRIVER_BYTES = 256 << 20;

  /** Otherwise executors do, each task taking about this many. */
  private static final int FAN_IN = 16;

  /** The setting for the size up to which the driver finds a dataset's cuts by itself. */
  static final String FETCH_BYTES = "spark.ghist.fetchBytes";

  private final long fetchBytes;
  private final Heading heading;
  private final JavaSparkContext context;
  private final JavaRDD<Parcel<Block>> blocks;

  Partitions(Dataset<?> dataset, Inputs inputs) {
    checkIsBatch(dataset);
    heading = inputs.heading();
    fetchBytes = JavaUtils.byteStringAsBytes(dataset.sparkSession().conf().get(FETCH_BYTES, "8m"));
    Scan scan = new Scan(dataset, inputs.positions());
    JavaRDD<Parcel<Block>> read =
        scan.batches()
            .map(batches -> batches.mapPartitions(each -> Blocks.ofBatches(each, inputs)))
            .orElseGet(() -> scan.rows().mapPartitions(each -> Blocks.ofRows(each, inputs)));
    context = JavaSparkContext.fromSparkContext(read.context());
    blocks =
        (read.getNumPartitions() > 0 ? read : context.<Parcel<Block>>parallelize(List.of(), 1))
            .setName("ghist blocks")
            .persist(StorageLevel.MEMORY_AND_DISK());
  }

  static void checkIsBatch(Dataset<?> dataset) {
    Inputs.require(
        !dataset.isStreaming(), "ghist takes no streaming dataset; call it within foreachBatch");
  }

  /** Returns what Spark has set aside for the running task. */
  static Site site() {
    TaskContext task = TaskContext.get();
    ResourceInformation gpus = task.resourcesJMap().get("gpu");
    String address = gpus == null || gpus.addresses().length == 0 ? "" : gpus.addresses()[0];
    return new Site(
        Math.max(1, task.cpuAmount().intValue()),
        address.matches("\\d{1,9}")
            ? OptionalInt.of(Integer.parseInt(address))
            : OptionalInt.empty());
  }

  Heading heading() {
    return heading;
  }

  int count() {
    return blocks.getNumPartitions();
  }

  @Override
  public long fetchableBytes() {
    return fetchBytes / count();
  }

  @Override
  public <T extends Sum<T>> T sum(Pass<T> pass, long bytesEach) {
    int count = count();
    return run(
        part -> new Parcel<>(pass.read(part)),
        results -> {
          if (count == 1 || count * bytesEach <= DRIVER_BYTES) {
            return results.reduce(Partitions::plus).content;
          }
          int depth = (int) Math.ceil(Math.log(count) / Math.log(FAN_IN));
          return results.<Parcel<T>>treeAggregate(
                  null, Partitions::plus, Partitions::plus, depth, true)
              .content;
        });
  }

  /** Runs a Spark action on what a pass makes of each partition. */
  <T, R> R run(Pass<T> pass, Function<JavaRDD<T>, R> action) {
    Broadcast<Parcel<Pass<T>>> shared = context.broadcast(new Parcel<>(pass));
    try {
      return action.apply(
          blocks.mapPartitionsWithIndex(
              (number, parcels) ->
                  List.of(shared.value().content.read(new Part(number, unpack(parcels), site())))
                      .iterator(),
              false));
    } catch (Exception e) {
      // Scala throws its checked exceptions undeclared.
      for (Throwable cause = e.getCause(); cause != null; cause = cause.getCause()) {
        if (cause instanceof GHistException own) {
          throw new GHistException(String.valueOf(own.getMessage()), e);
        }
      }
      throw e;
    } finally {
      shared.destroy();
    }
  }

  @Override
  public void close() {
    if (!context.sc().isStopped()) {
      blocks.unpersist(false);
    }
  }

  /** Null stands for the sum of no results. */
  private static <T extends Sum<T>> @Nullable Parcel<T> plus(
      @Nullable Parcel<T> one, @Nullable Parcel<T> other) {
    return one == null
        ? other
        : other == null ? one : new Parcel<>(one.content.plus(other.content));
  }

  private static <T extends Serializable> Iterator<T> unpack(Iterator<Parcel<T>> parcels) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return parcels.hasNext();
      }

      @Override
      public T next() {
        return parcels.next().content;
      }
    };
  }
}
