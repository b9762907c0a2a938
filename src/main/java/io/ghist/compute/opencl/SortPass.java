package io.ghist.compute.opencl;

import io.ghist.compute.SortedColumn;
import io.ghist.data.Column;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Gathers whole columns side by side, sorts them on the device, and hands them to the host. */
final class SortPass {
  /** The most and the fewest keys that a thread fetches and reads at a time. */
  private static final int MAX_TASK_KEYS = 1 << 18;

  private static final int MIN_TASK_KEYS = 1 << 13;

  /** Even an empty column costs the host about as much as this many keys. */
  private static final int KEYS_PER_COLUMN = 256;

  private final Context context;
  private final Precision precision;
  private final Job job;
  private final int[] features;

  /** Where each column starts, then the end. */
  private final int[] starts;

  /** Takes features whose entries together fit a buffer. */
  SortPass(
      Context context, Precision precision, int[] features, IntToLongFunction entries, Job job) {
    this.context = context;
    this.precision = precision;
    this.features = features;
    this.job = job;
    starts = new int[features.length + 1];
    Arrays.setAll(
        starts,
        i -> i == 0 ? 0 : Math.toIntExact(starts[i - 1] + entries.applyAsLong(features[i - 1])));
  }

  void run(Columns columns, SortedColumn.Reader reader) {
    int count = features.length;
    int total = starts[count];
    try (Owner owner = new Owner()) {
      ClBuffer pointers = owner.own(context.upload(Column.of("", starts), job));
      ClBuffer wanted = owner.own(context.upload(Column.of("", features), job));
      ClBuffer keys = owner.own(context.allocate((long) total * keyBytes()));
      ClBuffer weights =
          precision.weighted() ? owner.own(context.allocate((long) total * Long.BYTES)) : keys;
      ClBuffer absent = owner.own(context.allocate((long) count * Integer.BYTES));
      absent.clear();
      columns.forEach(features, slice -> gather(slice, wanted, keys, weights, absent));
      DeviceSort.Records records = DeviceSort.Records.of(keys, precision.keyType(), total);
      DeviceSort.on(context.device())
          .sortRows(
              pointers,
              count,
              precision.weighted() ? records.withValues(weights, Long.BYTES) : records);
      int[] absentCounts = new int[count];
      context.transfers().download(absent.handle(), 0, MemorySegment.ofArray(absentCounts), job);
      int[] tasks = tasks();
      AtomicInteger next = new AtomicInteger();
      Consumer<MemorySegment> lane =
          stage -> {
            for (int i = next.getAndIncrement(); i < tasks.length - 1; i = next.getAndIncrement()) {
              job.checkInterrupt();
              read(tasks[i], tasks[i + 1], keys, weights, absentCounts, stage, reader);
            }
          };
      job.forEach(
          Math.min(tasks.length - 1, Transfers.lanes(job)),
          _ -> context.transfers().withStage(lane));
    }
  }

  private int keyBytes() {
    return precision.keyType().bytes();
  }

  private void gather(
      Slice slice, ClBuffer wanted, ClBuffer keys, ClBuffer weights, ClBuffer absent) {
    int longest =
        IntStream.range(0, features.length).map(i -> starts[i + 1] - starts[i]).max().orElse(0);
    int rows = Math.clamp(slice.rows(), 1, Math.max(1, longest));
    int partRows = context.partRows(rows, features.length, context.groupSize() * Precision.ITEMS);
    int[] places = new int[features.length];
    Arrays.setAll(places, i -> starts[i] + (int) slice.before().applyAsLong(features[i]));
    try (ClBuffer targets = context.upload(Column.of("", places), job)) {
      context
          .kernels()
          .launch(
              precision.roundProgram(),
              "gather",
              features.length,
              Math.ceilDiv(rows, partRows),
              slice.data(),
              slice.columns(),
              slice.weights(),
              partRows,
              wanted,
              targets,
              keys,
              weights,
              absent);
    }
  }

  /** Returns each task's first column, then the end. */
  private int[] tasks() {
    long all = starts[features.length] + (long) KEYS_PER_COLUMN * features.length;
    int keysPerTask = Math.clamp(all / (4L * job.threads()), MIN_TASK_KEYS, MAX_TASK_KEYS);
    IntStream.Builder firsts = IntStream.builder();
    for (int i = 0, first = 0; i < features.length; i++) {
      if (i == 0
          || starts[i] - starts[first] + (long) KEYS_PER_COLUMN * (i - first) >= keysPerTask) {
        first = i;
        firsts.add(i);
      }
    }
    return firsts.add(features.length).build().toArray();
  }

  private void read(
      int from,
      int to,
      ClBuffer keys,
      ClBuffer weights,
      int[] absent,
      MemorySegment stage,
      SortedColumn.Reader reader) {
    long half = stage.byteSize() / 2;
    StagedReader keyReader =
        new StagedReader(context, keys, keyBytes(), starts[to], stage.asSlice(0, half));
    StagedReader weightReader =
        new StagedReader(context, weights, Long.BYTES, starts[to], stage.asSlice(half));
    SortedColumn column = new SortedColumn(precision.weighted());
    for (int i = from; i < to; i++) {
      int length = starts[i + 1] - starts[i];
      column.reset(length);
      keyReader.read(starts[i], length, column.keys());
      if (precision.weighted()) {
        weightReader.read(starts[i], length, column.weights());
        moveWeightsForward(column.weights(), length - absent[i], length);
      }
      column.grow(length - absent[i]);
      reader.read(features[i], column);
    }
  }

  /** The absent sort last, as the largest key with weight 0, but mingle with real ones there. */
  private static void moveWeightsForward(long[] weights, int present, int length) {
    for (int from = present, to = present; from < length; from++) {
      if (weights[from] != 0) {
        do {
          to--;
        } while (weights[to] != 0);
        weights[to] = weights[from];
      }
    }
  }
}
