package io.ghist.compute.opencl;

import io.ghist.compute.Binned;
import io.ghist.compute.Binning;
import io.ghist.compute.SparseFeatures;
import io.ghist.data.ColumnType;
import io.ghist.data.DeviceColumn;
import io.ghist.data.KeyRange;
import io.ghist.index.DeviceIndex;
import io.ghist.index.RawBins;
import io.ghist.index.SparseCodes;
import io.ghist.index.Storage;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A build of sparse input, which lies on the device whole: as rows, and for the cuts as columns.
 */
final class SparseSession extends OpenClSession {
  private static final List<String> FILES = List.of("keys.cl", "entries.cl", "bin_sparse.cl");

  /** Kernels count entries and rows in 32 bits, and need some room to round up. */
  static final long MAX_ENTRIES = 2_000_000_000;

  /** The fields of {@code Feature} in bin_sparse.cl. */
  private static final int FEATURE_FIELDS = 4;

  private final SparseFeatures input;
  private final Owner owner;
  private final DeviceRows matrix;
  private final Owner transposed = new Owner();
  private @Nullable Slice byColumn;

  SparseSession(Context context, long memoryBytes, SparseFeatures input, Owner owner, Job job) {
    super(context, memoryBytes, input, job);
    this.input = input;
    this.owner = owner;
    matrix = new DeviceRows(context, precision, input, owner, job);
  }

  /** Returns whether the entries, their columns and a sort's spare room fit a device. */
  static boolean fits(SparseFeatures input, long memoryBytes, long maxBufferBytes) {
    long widest = input.weighted() ? Long.BYTES : input.matrix().type().bytes();
    long most = Math.max(input.entries(), input.rows() + 1);
    return most <= MAX_ENTRIES
        && Math.max(input.entries() * widest, input.rows() * Long.BYTES) < maxBufferBytes
        && most * (Integer.BYTES + widest) * 4 <= memoryBytes;
  }

  @Override
  Columns columns() {
    if (byColumn == null) {
      byColumn = transpose();
    }
    Slice slice = byColumn;
    return new Columns() {
      @Override
      public int sliceCount() {
        return 1;
      }

      @Override
      public void forEach(int[] features, Consumer<Slice> pass) {
        job.checkInterrupt();
        pass.accept(slice);
      }
    };
  }

  @Override
  int entriesPerGathered() {
    return RESIDENT_ENTRIES_PER_GATHERED;
  }

  @Override
  void release() {
    transposed.close();
    owner.close();
  }

  @Override
  public long entries(int column) {
    return matrix.entries(column);
  }

  @Override
  public Binned<RawBins> bin(Binning binning, Arena arena) {
    Binned<DeviceIndex.Buffers> binned = binOnDevice(binning);
    try (DeviceIndex.Buffers buffers = binned.bins()) {
      return new Binned<>(download(buffers, arena), binned.hits());
    }
  }

  /** Overwrites the column indices with the entries' codes, so the session is spent afterwards. */
  @Override
  public Binned<DeviceIndex.Buffers> binOnDevice(Binning binning) {
    transposed.close();
    ColumnTable all = new ColumnTable(1);
    all.set(0, input.matrix().type(), KeyRange.EMPTY, matrix.entries, 0, DeviceColumn.NO_NULLS, 0);
    try (DeviceCuts cuts = DeviceCuts.upload(context, precision, binning, job);
        ClBuffer column = all.upload(context, job);
        ClBuffer features = context.upload(describe(cuts.starts(), binning.codes()), job)) {
      context.launchOver(
          matrix.entries,
          new Kernels.Program(FILES, precision.keyOption()),
          "bin_sparse",
          matrix.values,
          column,
          matrix.indices,
          features,
          input.count(),
          cuts.keys(),
          cuts.counters(),
          cuts.labels(),
          cuts.flags());
      cuts.collectHits();
      job.advance(input.entries());
      return new Binned<>(layouts().compact(matrix, binning.storage()), cuts.hitCounts());
    }
  }

  @Override
  public DeviceIndex.Buffers convert(
      DeviceIndex.Buffers source, Storage binned, Storage wanted, boolean anyMissing) {
    return layouts().toDense(source, binned, wanted);
  }

  private LayoutPass layouts() {
    return new LayoutPass(context, rows(), input.count(), job);
  }

  private Slice transpose() {
    int[] starts = new int[input.width()];
    ColumnTable table = new ColumnTable(input.count());
    ColumnType type = input.matrix().type();
    for (int f = 0, start = 0; f < starts.length; start += (int) entries(f++)) {
      starts[f] = start;
      if (f < input.count()) {
        table.set(
            f,
            type,
            input.missing(f),
            entries(f),
            (long) start * type.bytes(),
            DeviceColumn.NO_NULLS,
            start);
      }
    }
    return matrix.transpose(starts, transposed.own(table.upload(context, job)), transposed);
  }

  private long[] describe(long[] cutStarts, SparseCodes codes) {
    long[] fields = new long[input.count() * FEATURE_FIELDS];
    for (int f = 0; f < input.count(); f++) {
      KeyRange missing = input.missing(f);
      fields[f * FEATURE_FIELDS] = missing.low();
      fields[f * FEATURE_FIELDS + 1] = missing.high();
      fields[f * FEATURE_FIELDS + 2] =
          Cl.join((int) cutStarts[f], (int) (cutStarts[f + 1] - cutStarts[f]));
      fields[f * FEATURE_FIELDS + 3] = Cl.join(codes.offset(f), codes.unstored(f));
    }
    return fields;
  }
}
