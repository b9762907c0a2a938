package io.ghist.compute.opencl;

import io.ghist.compute.Binned;
import io.ghist.compute.Binning;
import io.ghist.compute.Features;
import io.ghist.index.DeviceIndex;
import io.ghist.index.RawBins;
import io.ghist.index.Storage;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.BiConsumer;

/** A build of dense input, which goes to the device in slices. */
final class DenseSession extends OpenClSession {
  private final int features;
  private final Slices slices;

  DenseSession(Context context, long memoryBytes, Features input, Job job) {
    super(context, memoryBytes, input, job);
    features = input.count();
    slices = new Slices(context, input, bufferBytes, memoryBytes, job);
  }

  @Override
  Columns columns() {
    return slices;
  }

  @Override
  int entriesPerGathered() {
    return slices.areResident() ? RESIDENT_ENTRIES_PER_GATHERED : 6;
  }

  @Override
  void release() {
    slices.close();
  }

  @Override
  public long entries(int column) {
    return rows();
  }

  @Override
  public Binned<RawBins> bin(Binning binning, Arena arena) {
    long rowBytes = binning.rowBytes();
    MemorySegment target = NativeMemory.allocate(arena, rows() * rowBytes);
    int batchRows = Math.clamp(bufferBytes / rowBytes, 1, Slice.MAX_ROWS);
    long[][] hits =
        binSlices(
            binning,
            (pass, slice) -> {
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
    return new Binned<>(new RawBins(target, null), hits);
  }

  @Override
  public Binned<DeviceIndex.Buffers> binOnDevice(Binning binning) {
    long rowBytes = binning.rowBytes();
    return Owner.forResult(
        owner -> {
          ClBuffer bins = owner.own(context.allocate(rows() * rowBytes));
          long[][] hits =
              binSlices(
                  binning,
                  (pass, slice) ->
                      pass.bin(slice, 0, slice.rows(), bins, slice.firstRow() * rowBytes));
          context.finish();
          return new Binned<>(new DeviceIndex.Buffers(bins, null), hits);
        });
  }

  @Override
  public DeviceIndex.Buffers convert(
      DeviceIndex.Buffers source, Storage binned, Storage wanted, boolean anyMissing) {
    return new LayoutPass(context, rows(), features, job)
        .toSparse(ClBuffer.of(source.bins()), binned, wanted, anyMissing);
  }

  private long[][] binSlices(Binning binning, BiConsumer<BinPass, Slice> binner) {
    try (DeviceCuts cuts = DeviceCuts.upload(context, precision, binning, job);
        ClBuffer starts = context.upload(cuts.starts(), job)) {
      BinPass pass = new BinPass(context, precision, binning, cuts, starts, job);
      slices.forEach(slices.allFeatures(), slice -> binner.accept(pass, slice));
      return cuts.hitCounts();
    }
  }
}
