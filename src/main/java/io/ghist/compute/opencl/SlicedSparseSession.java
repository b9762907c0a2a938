package io.ghist.compute.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.ghist.compute.Binned;
import io.ghist.compute.Binning;
import io.ghist.compute.ChangeCheck;
import io.ghist.compute.SparseFeatures;
import io.ghist.index.DeviceIndex;
import io.ghist.index.RawBins;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import io.ghist.support.Phase;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A build of sparse input that is too large for the device. Its rows go there a range at a time: to
 * be checked and counted, to be turned into {@link HostColumns} for the cuts, and to be binned.
 */
final class SlicedSparseSession extends OpenClSession {
  private final SparseFeatures input;
  private final Arena arena;
  private final long limit;
  private final List<RowRange> ranges;
  private final ChangeCheck check;
  private final long[] counts;
  private @Nullable HostColumns columns;

  /** Takes ownership of an arena for its copies. */
  SlicedSparseSession(
      Context context, long memoryBytes, SparseFeatures input, Arena arena, Job job) {
    super(context, memoryBytes, input, job);
    this.input = input;
    this.arena = arena;
    limit = RowRange.limit(input, memoryBytes, context.maxBufferBytes());
    job.begin(Phase.UPLOAD, input.entries());
    ranges = RowRange.split(input, limit, arena, job);
    check = ChangeCheck.ofParts(input.matrix(), ranges.size());
    counts = new long[input.width()];
    forEachRange(
        (_, rows) -> {
          Arrays.setAll(counts, c -> counts[c] + rows.entries(c));
          job.advance(rows.entries);
        });
  }

  @Override
  Columns columns() {
    if (columns == null) {
      // Each feature's share is rounded, which the other half of the limit has room for.
      HostColumns turned = new HostColumns(context, input, counts, limit / 2, arena, job);
      forEachRange((_, rows) -> turned.add(rows));
      columns = turned;
    }
    return columns;
  }

  @Override
  int entriesPerGathered() {
    return UPLOADED_ENTRIES_PER_GATHERED;
  }

  @Override
  void release() {
    arena.close();
  }

  @Override
  public long entries(int column) {
    return counts[column];
  }

  @Override
  public Binned<RawBins> bin(Binning binning, Arena target) {
    int size = binning.storage().binBytes();
    // Few entries are dropped as a rule, and pages that nothing touches cost no memory.
    MemorySegment bins = NativeMemory.allocate(target, input.entries() * size);
    MemorySegment pointers = NativeMemory.allocate(target, (rows() + 1) * Long.BYTES);
    pointers.set(JAVA_LONG, 0, 0);
    try (SparseBinPass pass = new SparseBinPass(this, input, binning)) {
      forEachRange(
          (range, rows) -> {
            MemorySegment own =
                pointers.asSlice(range.firstRow() * Long.BYTES, (rows.rows + 1L) * Long.BYTES);
            long first = own.get(JAVA_LONG, 0);
            try (DeviceIndex.Buffers binned = pass.bin(rows)) {
              download(binned.bins(), bins.asSlice(first * size, binned.bins().byteSize()));
              download(requireNonNull(binned.rowPointers()), own);
            }
            for (long row = 0; row <= rows.rows; row++) {
              own.setAtIndex(JAVA_LONG, row, first + own.getAtIndex(JAVA_LONG, row));
            }
          });
      long kept = pointers.getAtIndex(JAVA_LONG, rows());
      return new Binned<>(new RawBins(bins.asSlice(0, kept * size), pointers), pass.hitCounts());
    }
  }

  /** Goes by way of the host, as the bins' size is known only at the end. */
  @Override
  public Binned<DeviceIndex.Buffers> binOnDevice(Binning binning) {
    try (Arena temporary = job.memory().newArena()) {
      Binned<RawBins> binned = bin(binning, temporary);
      MemorySegment pointers = requireNonNull(binned.bins().rowPointers());
      return Owner.forResult(
          owner ->
              new Binned<>(
                  new DeviceIndex.Buffers(
                      owner.own(context.upload(binned.bins().bins(), job)),
                      owner.own(context.upload(pointers, job))),
                  binned.hits()));
    }
  }

  private void forEachRange(BiConsumer<RowRange, DeviceRows> pass) {
    for (int i = 0; i < ranges.size(); i++) {
      job.checkInterrupt();
      int part = i;
      RowRange range = ranges.get(i);
      try (Owner owner = new Owner()) {
        pass.accept(
            range,
            new DeviceRows(this, input, range, owner, _ -> {}, sum -> check.report(part, sum)));
      }
    }
  }
}
