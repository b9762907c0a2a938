package io.ghist.compute.opencl;

import io.ghist.compute.Binned;
import io.ghist.compute.Binning;
import io.ghist.compute.SparseFeatures;
import io.ghist.index.DeviceIndex;
import io.ghist.index.RawBins;
import io.ghist.support.Job;
import io.ghist.support.Phase;
import java.lang.foreign.Arena;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A build of sparse input that lies on the device whole: as rows, and for the cuts as columns. */
final class SparseSession extends OpenClSession {
  private final SparseFeatures input;
  private final DeviceRows matrix;
  private final Owner transposed = new Owner();
  private @Nullable Slice byColumn;

  /** Takes an input that fits the device. */
  SparseSession(Context context, long memoryBytes, SparseFeatures input, Job job) {
    super(context, memoryBytes, input, job);
    this.input = input;
    job.begin(Phase.UPLOAD, input.bytes());
    try (Arena arena = job.memory().newArena()) {
      RowRange all = RowRange.whole(input, arena, job);
      matrix =
          Owner.forResult(owner -> new DeviceRows(this, input, all, owner, job::advance, null));
    }
  }

  @Override
  Columns columns() {
    if (byColumn == null) {
      byColumn = transpose();
    }
    Slice slice = byColumn;
    return new Columns() {
      @Override
      public int sliceCount(int[] features) {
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
    matrix.close();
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
    try (SparseBinPass pass = new SparseBinPass(this, input, binning)) {
      return new Binned<>(pass.bin(matrix), pass.hitCounts());
    }
  }

  private Slice transpose() {
    int[] starts = matrix.columnStarts();
    ColumnTable table = new ColumnTable(input.count());
    int longest = 0;
    for (int f = 0; f < input.count(); f++) {
      table.setSparse(input, f, starts[f], entries(f));
      longest = Math.max(longest, (int) entries(f));
    }
    ClBuffer columns = transposed.own(table.upload(context, job));
    DeviceRows.Transposed moved = matrix.transpose(transposed);
    return new Slice(_ -> 0, longest, moved.values(), columns, moved.weights(), transposed);
  }
}
