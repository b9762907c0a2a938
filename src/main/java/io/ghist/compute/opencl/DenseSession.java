package io.ghist.compute.opencl;

import io.ghist.compute.Binned;
import io.ghist.compute.Binning;
import io.ghist.compute.Features;
import io.ghist.compute.Selection;
import io.ghist.compute.Selector;
import io.ghist.compute.Windowed;
import io.ghist.index.DeviceIndex;
import io.ghist.index.RawBins;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.ObjIntConsumer;

/** A build of dense input, which goes to the device in slices. */
final class DenseSession extends OpenClSession implements Windowed, Selector {
  /** Selecting beats sorting as soon as a column has a few keys for each rank. */
  private static final int WHOLE_ROWS_UNWEIGHTED = 1024;

  private final Slices slices;

  DenseSession(Context context, long memoryBytes, Features input, Job job) {
    super(context, memoryBytes, input, job);
    slices = new Slices(context, input, bufferBytes, memoryBytes, job);
  }

  @Override
  Columns columns() {
    return slices;
  }

  @Override
  int entriesPerGathered() {
    return slices.areResident() ? RESIDENT_ENTRIES_PER_GATHERED : UPLOADED_ENTRIES_PER_GATHERED;
  }

  @Override
  int wholeRows() {
    return precision.weighted() ? super.wholeRows() : WHOLE_ROWS_UNWEIGHTED;
  }

  @Override
  public void select(List<Request> requests, int ranks, ObjIntConsumer<Selection> taker) {
    // The kernels count in 31 bits, and the picks of a batch go through the scratch memory.
    long pickBytes = (long) ranks * SelectPass.PICK_FIELDS * Long.BYTES;
    long room = Math.min(bufferBytes, Transfers.MAX_SCRATCH_BYTES);
    int batch = (int) Math.min(Integer.MAX_VALUE / rows(), room / pickBytes);
    for (int from = 0; batch > 0 && from < requests.size(); from += batch) {
      int first = from;
      new SelectPass(
              context,
              precision,
              requests.subList(from, Math.min(requests.size(), from + batch)),
              ranks,
              job)
          .run(slices, bufferBytes / 2, (selection, i) -> taker.accept(selection, first + i));
    }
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
    MemorySegment target = NativeMemory.allocate(arena, rows() * binning.rowBytes());
    return new Binned<>(new RawBins(target, null), bin(binning, target, (_, _) -> {}));
  }

  @Override
  public long[][] bin(Binning binning, MemorySegment window, Taker taker) {
    long rowBytes = binning.rowBytes();
    long step = window.byteSize() / rowBytes;
    int batchRows = Math.clamp(Math.min(step, bufferBytes / rowBytes), 1, Slice.MAX_ROWS);
    return binSlices(
        binning,
        (pass, slice) -> {
          try (ClBuffer bins = context.allocate(Math.min(batchRows, slice.rows()) * rowBytes)) {
            for (int from = 0, rows; from < slice.rows(); from += rows) {
              long row = slice.firstRow() + from;
              long filled = row % step;
              rows = (int) Math.min(Math.min(batchRows, slice.rows() - from), step - filled);
              pass.bin(slice, from, rows, bins, 0);
              context
                  .transfers()
                  .download(
                      bins.handle(), 0, window.asSlice(filled * rowBytes, rows * rowBytes), job);
              if (filled + rows == step || row + rows == rows()) {
                taker.take(row - filled, filled + rows);
              }
            }
          }
        });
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

  private long[][] binSlices(Binning binning, BiConsumer<BinPass, Slice> binner) {
    try (DeviceCuts cuts = DeviceCuts.upload(context, precision, binning, job);
        ClBuffer starts = context.upload(cuts.starts(), job)) {
      BinPass pass = new BinPass(context, precision, binning, cuts, starts, job);
      slices.forEach(slices.allFeatures(), slice -> binner.accept(pass, slice));
      return cuts.hitCounts();
    }
  }
}
