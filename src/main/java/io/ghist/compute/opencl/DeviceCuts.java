package io.ghist.compute.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ghist.compute.Binning;
import io.ghist.compute.SortedKeys;
import io.ghist.data.Column;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A binning's cuts on the device, and the hit counts that kernels add up for them. */
final class DeviceCuts implements AutoCloseable {
  private static final int COUNTING = 1;
  private static final int LABELLING = 2;

  private final Context context;
  private final Binning binning;
  private final Job job;
  private final int keyBytes;
  private final long[] starts;
  private final long[][] hits;
  private final Owner owner;
  private final ClBuffer keys;
  private final ClBuffer counters;
  private final ClBuffer labels;

  static DeviceCuts upload(Context context, Precision precision, Binning binning, Job job) {
    return Owner.forResult(owner -> new DeviceCuts(context, precision, binning, owner, job));
  }

  private DeviceCuts(Context context, Precision precision, Binning binning, Owner owner, Job job) {
    this.context = context;
    this.binning = binning;
    this.owner = owner;
    this.job = job;
    keyBytes = precision.keyWords() * Integer.BYTES;
    long[][] cuts = binning.cuts();
    starts = new long[cuts.length + 1];
    Arrays.setAll(starts, f -> f == 0 ? 0 : starts[f - 1] + cuts[f - 1].length);
    hits = binning.newHitCounts();
    long total = starts[cuts.length];
    keys = owner.own(context.upload(total * keyBytes, this::fill, job));
    counters =
        owner.own(
            context.allocate((binning.wantsHits() ? total + cuts.length : 1) * Integer.BYTES));
    counters.clear();
    labels =
        binning.labels() == null
            ? keys
            : owner.own(context.upload(Column.of("", flatLabels()), job));
  }

  /** Returns where each feature's cuts start among the keys, then the end. */
  long[] starts() {
    return starts;
  }

  /** Returns all cuts, feature by feature. */
  ClBuffer keys() {
    return keys;
  }

  /** Returns the 32-bit counters. Those of feature f start f places after its cuts do. */
  ClBuffer counters() {
    return counters;
  }

  /** Returns the bin to store for each counter, or some other buffer if they are the same. */
  ClBuffer labels() {
    return labels;
  }

  /** Returns the flags that keys.cl names. */
  int flags() {
    return (binning.wantsHits() ? COUNTING : 0) | (binning.labels() != null ? LABELLING : 0);
  }

  /** Moves the counters to the totals, before they can overflow. */
  void collectHits() {
    if (!binning.wantsHits()) {
      return;
    }
    MemorySegment counts = context.transfers().scratch(counters.byteSize(), job);
    context.transfers().read(counters.handle(), 0, counts);
    counters.clear();
    job.forEachInBatches(
        hits.length,
        256,
        feature -> {
          long first = starts[feature] + feature;
          for (int bin = 0; bin < hits[feature].length; bin++) {
            hits[feature][bin] += counts.getAtIndex(JAVA_INT, first + bin);
          }
        });
  }

  long[][] hitCounts() {
    return hits;
  }

  @Override
  public void close() {
    owner.close();
  }

  private int[] flatLabels() {
    return IntStream.range(0, starts.length - 1)
        .flatMap(
            f ->
                binning.labels(f).length > 0
                    ? Arrays.stream(binning.labels(f))
                    : IntStream.rangeClosed(0, binning.cuts()[f].length))
        .toArray();
  }

  private void fill(long offset, MemorySegment stage) {
    long first = offset / keyBytes;
    long count = stage.byteSize() / keyBytes;
    int feature = SortedKeys.countAtMost(starts, 0, first) - 1;
    for (long done = 0; done < count; feature++) {
      long[] cuts = binning.cuts()[feature];
      int from = (int) (first + done - starts[feature]);
      int length = (int) Math.min(cuts.length - from, count - done);
      if (keyBytes == Long.BYTES) {
        MemorySegment.copy(cuts, from, stage, JAVA_LONG, done * keyBytes, length);
      } else {
        for (int i = 0; i < length; i++) {
          stage.setAtIndex(JAVA_INT, done + i, (int) cuts[from + i]);
        }
      }
      done += length;
    }
  }
}
