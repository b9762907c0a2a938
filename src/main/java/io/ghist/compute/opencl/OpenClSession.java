package io.ghist.compute.opencl;

import io.ghist.compute.Answer;
import io.ghist.compute.Binned;
import io.ghist.compute.Binning;
import io.ghist.compute.Input;
import io.ghist.compute.Query;
import io.ghist.compute.Session;
import io.ghist.compute.SortedColumn;
import io.ghist.compute.Tuning;
import io.ghist.data.DeviceBuffer;
import io.ghist.index.DeviceIndex;
import io.ghist.index.HitCounts;
import io.ghist.index.RawBins;
import io.ghist.index.SparseCodes;
import io.ghist.index.Storage;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** One build's turn on a device. The thread that opens it must close it. */
@Internal
public abstract sealed class OpenClSession implements Session
    permits DenseSession, SparseSession, SlicedSparseSession {
  private static final int WHOLE_ROWS = 16384;
  private static final int PROBE_BUCKETS = 8192;

  /**
   * A pass over resident rows costs the device about what sorting one key in so many costs the
   * host.
   */
  static final int RESIDENT_ENTRIES_PER_GATHERED = 256;

  /** The same for a pass that uploads what it reads. */
  static final int UPLOADED_ENTRIES_PER_GATHERED = 6;

  final Context context;
  final Precision precision;
  final Job job;

  /** The largest buffer to plan for. */
  final long bufferBytes;

  private final long rows;
  private final int features;

  /** The caller has begun the turn, which closing ends. */
  OpenClSession(Context context, long memoryBytes, Input input, Job job) {
    this.context = context;
    this.job = job;
    precision = Precision.of(input);
    bufferBytes = Math.min(context.maxBufferBytes(), memoryBytes / 4);
    rows = input.rows();
    features = input.count();
  }

  abstract Columns columns();

  abstract int entriesPerGathered();

  /** Returns the most entries of a feature that is sorted whole. */
  int wholeRows() {
    return WHOLE_ROWS;
  }

  /** Frees what the session has on the device. */
  abstract void release();

  /** As {@link #bin}, into buffers that the caller must close. */
  public abstract Binned<DeviceIndex.Buffers> binOnDevice(Binning binning);

  /** Returns the bins of {@link #binOnDevice} in the other layout, in new buffers. */
  public final DeviceIndex.Buffers convert(
      DeviceIndex.Buffers source, Storage binned, Storage wanted, boolean anyMissing) {
    LayoutPass pass = new LayoutPass(context, rows, features, job);
    return binned.codes() == null
        ? pass.toSparse(ClBuffer.of(source.bins()), binned, wanted, anyMissing)
        : pass.toDense(source, binned, wanted);
  }

  /**
   * Returns whether an index fits a buffer in both storages, and the kernels can count its entries.
   */
  public final boolean canConvert(Storage binned, Storage wanted, HitCounts hits) {
    SparseCodes codes = binned.codes() != null ? binned.codes() : wanted.codes();
    return Math.max(binned.bytes(rows, hits), wanted.bytes(rows, hits)) <= bufferBytes
        && (codes == null || codes.entries(rows, hits) <= Integer.MAX_VALUE);
  }

  /** Copies bins to host memory that lives until {@code arena} closes. */
  public final RawBins download(DeviceIndex.Buffers buffers, Arena arena) {
    DeviceBuffer pointers = buffers.rowPointers();
    return new RawBins(
        download(buffers.bins(), arena), pointers == null ? null : download(pointers, arena));
  }

  @Override
  public final Tuning tuning() {
    int words = context.localBytes() / Integer.BYTES;
    return new Tuning(
        wholeRows(),
        48,
        words / precision.planes(false),
        /* slotsPerBin= */ 0,
        words / precision.planes(true),
        PROBE_BUCKETS,
        entriesPerGathered(),
        1 << 21,
        false);
  }

  @Override
  public final List<Answer> answer(List<Query> round) {
    return new RoundPass(context, precision, round, job).run(columns());
  }

  @Override
  public final void sort(int[] features, SortedColumn.Reader reader) {
    // Sorting takes the keys, their weights, and as much again.
    long most = Math.min(bufferBytes / (4 * Long.BYTES), Slice.MAX_ROWS);
    for (int from = 0, to; from < features.length; from = to) {
      long keys = entries(features[from]);
      for (to = from + 1; to < features.length && keys + entries(features[to]) <= most; to++) {
        keys += entries(features[to]);
      }
      new SortPass(context, precision, Arrays.copyOfRange(features, from, to), this::entries, job)
          .run(columns(), reader);
    }
  }

  @Override
  public final void close() {
    try {
      release();
    } finally {
      context.endTurn();
    }
  }

  private MemorySegment download(DeviceBuffer buffer, Arena arena) {
    MemorySegment target = NativeMemory.allocate(arena, buffer.byteSize());
    download(buffer, target);
    return target;
  }

  final void download(DeviceBuffer buffer, MemorySegment target) {
    context.transfers().download(ClBuffer.of(buffer).handle(), 0, target, job);
  }

  final long rows() {
    return rows;
  }
}
