package io.ghist.compute.opencl;

import io.ghist.compute.Answer;
import io.ghist.compute.Binning;
import io.ghist.compute.Features;
import io.ghist.compute.Query;
import io.ghist.compute.Session;
import io.ghist.compute.Tuning;
import io.ghist.data.DeviceBuffer;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** One build's turn on a device. The thread that opens it must close it. */
@Internal
public final class OpenClSession implements Session {
  private final Context context;
  private final Features input;
  private final Job job;
  private final long bufferBytes;
  private final Precision precision;
  private final Slices slices;

  OpenClSession(Context context, long memoryBytes, Features input, Job job) {
    this.context = context;
    this.input = input;
    this.job = job;
    bufferBytes = Math.min(context.maxBufferBytes(), memoryBytes / 4);
    precision = Precision.of(input);
    context.beginTurn();
    try {
      slices = new Slices(context, input, bufferBytes, memoryBytes, job);
    } catch (RuntimeException | Error e) {
      context.endTurn();
      throw e;
    }
  }

  @Override
  public Tuning tuning() {
    long rows = input.rows();
    int words = context.localBytes() / Integer.BYTES;
    int slots = Math.clamp(rows / 48, 2048, 8192);
    // A pass over resident rows costs the device about as much as sorting one key in 256 costs the
    // host.
    long gatherRows = slices.areResident() ? Math.max(8192, rows / 256) : rows / 6;
    return new Tuning(
        16384,
        Math.min(slots, words / precision.planes(false)),
        Math.min(slots, words / precision.planes(true)),
        Math.min(slots, 8192),
        Math.min(gatherRows, 1 << 21),
        false);
  }

  @Override
  public List<Answer> answer(List<Query> round) {
    return new RoundPass(context, precision, round, job).run(slices);
  }

  @Override
  public long[][] bin(Binning binning, MemorySegment target) {
    long rowBytes = binning.rowBytes();
    int batchRows = Math.clamp(bufferBytes / rowBytes, 1, Slice.MAX_ROWS);
    try (BinPass pass = new BinPass(context, precision, binning, job)) {
      slices.forEach(
          slices.allFeatures(),
          slice -> {
            try (ClBuffer bins = context.allocate(Math.min(batchRows, slice.rows()) * rowBytes)) {
              for (int from = 0; from < slice.rows(); from += batchRows) {
                int rows = Math.min(batchRows, slice.rows() - from);
                pass.bin(slice, from, rows, bins, 0);
                MemorySegment part =
                    target.asSlice((slice.firstRow() + from) * rowBytes, rows * rowBytes);
                context.transfers().download(bins.handle(), 0, part, job);
              }
            }
          });
      return pass.hitCounts();
    }
  }

  /** Returns a buffer for the bins of all rows, which the caller must close. */
  public DeviceBuffer allocate(long bytes) {
    return context.allocate(bytes);
  }

  /** As {@link #bin(Binning, MemorySegment)}, into a buffer from {@link #allocate}. */
  public long[][] bin(Binning binning, DeviceBuffer target) {
    try (BinPass pass = new BinPass(context, precision, binning, job)) {
      slices.forEach(
          slices.allFeatures(),
          slice ->
              pass.bin(
                  slice,
                  0,
                  slice.rows(),
                  ClBuffer.of(target),
                  slice.firstRow() * binning.rowBytes()));
      return pass.hitCounts();
    }
  }

  @Override
  public void close() {
    try {
      slices.close();
    } finally {
      context.endTurn();
    }
  }
}
