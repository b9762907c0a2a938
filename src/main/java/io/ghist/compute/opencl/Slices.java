package io.ghist.compute.opencl;

import io.ghist.compute.Features;
import io.ghist.data.DeviceColumn;
import io.ghist.support.Job;
import io.ghist.support.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * An input as slices that each fit a device buffer. They stay on the device if they fit half of its
 * memory together. Otherwise each pass uploads them again, one at a time.
 */
final class Slices implements AutoCloseable {
  private final Context context;
  private final Features input;
  private final Job job;
  private final int sliceRows;
  private final boolean resident;
  private final List<Slice> kept = new ArrayList<>();

  Slices(Context context, Features input, long bufferBytes, long memoryBytes, Job job) {
    this.context = context;
    this.input = input;
    this.job = job;
    boolean onDevice = input.get(0).column() instanceof DeviceColumn;
    long weightBytes = input.weighted() ? Long.BYTES : 0;
    long valueBytes = weightBytes + (onDevice ? 0 : input.rowBytes());
    long rowBytes = valueBytes + (onDevice ? 0 : Math.ceilDiv(input.count(), 8));
    long padding = 2L * ColumnPacker.ALIGNMENT * input.count();
    sliceRows =
        Math.clamp((bufferBytes - padding) / Math.max(1, rowBytes), 64, Slice.MAX_ROWS) & -64;
    resident = rowBytes * input.rows() <= memoryBytes / 2;
    if (resident) {
      job.begin(Phase.UPLOAD, valueBytes * input.rows());
      try {
        for (int i = 0; i < count(); i++) {
          kept.add(upload(i, allFeatures(), job::advance));
        }
      } catch (RuntimeException | Error e) {
        kept.forEach(Slice::close);
        throw e;
      }
    }
  }

  int count() {
    return Math.toIntExact(Math.ceilDiv(input.rows(), sliceRows));
  }

  /** Returns whether a pass costs no upload. */
  boolean areResident() {
    return resident;
  }

  int[] allFeatures() {
    return IntStream.range(0, input.count()).toArray();
  }

  /** Shows each slice in turn to a pass that reads only the given features. */
  void forEach(int[] features, Consumer<Slice> pass) {
    for (int i = 0; i < count(); i++) {
      job.checkInterrupt();
      if (resident) {
        pass.accept(kept.get(i));
      } else {
        try (Slice slice = upload(i, features, _ -> {})) {
          pass.accept(slice);
        }
      }
    }
  }

  @Override
  public void close() {
    kept.forEach(Slice::close);
  }

  private Slice upload(int index, int[] features, LongConsumer sent) {
    long first = (long) index * sliceRows;
    int rows = (int) Math.min(sliceRows, input.rows() - first);
    return new Slice(context, input, features, first, rows, job, sent);
  }
}
