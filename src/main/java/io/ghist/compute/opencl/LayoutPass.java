package io.ghist.compute.opencl;

import static java.util.Objects.requireNonNull;

import io.ghist.index.DeviceIndex;
import io.ghist.index.SparseCodes;
import io.ghist.index.Storage;
import io.ghist.support.Job;
import java.util.Arrays;
import java.util.List;

/** Launches layout.cl, which writes an index's final layout on the device. */
final class LayoutPass {
  private static final List<String> FILES = List.of("keys.cl", "entries.cl", "layout.cl");

  private final Context context;
  private final long rows;
  private final int features;
  private final Job job;

  LayoutPass(Context context, long rows, int features, Job job) {
    this.context = context;
    this.rows = rows;
    this.features = features;
    this.job = job;
  }

  /** Returns the sparse layout of rows whose column indices have become codes. */
  DeviceIndex.Buffers compact(DeviceRows coded, Storage wanted) {
    Kernels.Program program = program(Integer.SIZE, wanted.bits(), false);
    return compact(program, coded.indices, coded.entries, 0xFFFF_FFFFL, coded.pointers, wanted);
  }

  /** Returns the sparse layout of dense bins. */
  DeviceIndex.Buffers toSparse(ClBuffer bins, Storage binned, Storage wanted, boolean anyMissing) {
    // With nothing missing, the code with all bits set may be a bin.
    long dropped = anyMissing ? (1L << binned.bits()) - 1 : -1;
    try (ClBuffer table = uploadCodes(requireNonNull(wanted.codes()))) {
      return compact(
          program(binned.bits(), wanted.bits(), true),
          bins,
          rows * features,
          dropped,
          table,
          wanted);
    }
  }

  /** Returns the dense layout of sparse bins. */
  DeviceIndex.Buffers toDense(DeviceIndex.Buffers source, Storage binned, Storage wanted) {
    Kernels.Program program = program(binned.bits(), wanted.bits(), false);
    long cells = rows * features;
    return Owner.forResult(
        owner -> {
          ClBuffer target = owner.own(context.allocate(cells * wanted.binBytes()));
          try (ClBuffer table = uploadCodes(requireNonNull(binned.codes()))) {
            ClBuffer pointers = ClBuffer.of(requireNonNull(source.rowPointers()));
            context.launchOver(
                cells,
                program,
                "expand",
                ClBuffer.of(source.bins()),
                pointers,
                cells,
                features,
                table,
                target);
          }
          context.finish();
          return new DeviceIndex.Buffers(target, null);
        });
  }

  /**
   * Marks the cells to keep, scans their counts and moves them.
   *
   * @param guide the row pointers of sparse cells, or the table of codes for dense ones
   */
  private DeviceIndex.Buffers compact(
      Kernels.Program program,
      ClBuffer source,
      long cells,
      long dropped,
      ClBuffer guide,
      Storage wanted) {
    int words = Math.toIntExact(cells / Integer.SIZE + 2);
    try (ClBuffer masks = context.allocate((long) words * Integer.BYTES);
        ClBuffer before = context.allocate((long) words * Integer.BYTES)) {
      context.launchOver(words, program, "mark", source, cells, dropped, words, masks, before);
      DeviceScan.on(context.device()).exclusiveSum(before, words);
      int kept = before.readInt(words - 1);
      return Owner.forResult(
          owner -> {
            ClBuffer bins =
                owner.own(context.allocate(Integer.toUnsignedLong(kept) * wanted.binBytes()));
            ClBuffer pointers = owner.own(context.allocate((rows + 1) * Long.BYTES));
            context.launchOver(
                cells, program, "compact", source, cells, masks, before, features, guide, bins);
            context.launchOver(
                rows + 1, program, "point", rows, masks, before, features, guide, pointers);
            context.finish();
            return new DeviceIndex.Buffers(bins, pointers);
          });
    }
  }

  /** Returns each feature's offset and unstored bin, and then the total number of bins. */
  private ClBuffer uploadCodes(SparseCodes codes) {
    long[] table = new long[features + 1];
    Arrays.setAll(table, f -> Cl.join(codes.offset(f), f < features ? codes.unstored(f) : 0));
    return context.upload(table, job);
  }

  private static Kernels.Program program(int sourceBits, int bits, boolean fromDense) {
    return new Kernels.Program(
        FILES,
        "-D KEY_BITS=32 -D SOURCE="
            + Cl.unsigned(sourceBits)
            + " -D BIN="
            + Cl.unsigned(bits)
            + " -D FROM_DENSE="
            + (fromDense ? 1 : 0));
  }
}
