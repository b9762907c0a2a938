package io.ghist.compute.opencl;

import io.ghist.compute.SortedKeys;
import io.ghist.compute.SparseFeatures;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sparse input as columns in host memory. A pass then uploads just the features that it reads, each
 * slice having an equal share of every one, where rows would have to be uploaded and turned whole.
 */
final class HostColumns implements Columns {
  /**
   * Piece i lies from {@code onDevice[i]} up to the next, and on the host from {@code onHost[i]}.
   */
  private record Pieces(long[] onDevice, long[] onHost) {
    long entries() {
      return onDevice[onHost.length];
    }

    /** Shows {@code copier} each part of a window of items, with the host's memory for it. */
    Transfers.Window pair(
        MemorySegment host, int size, BiConsumer<MemorySegment, MemorySegment> copier) {
      return (offset, stage) -> {
        long first = offset / size;
        long end = first + stage.byteSize() / size;
        for (int i = SortedKeys.countAtMost(onDevice, 0, first) - 1; onDevice[i] < end; i++) {
          long from = Math.max(first, onDevice[i]);
          long bytes = (Math.min(end, onDevice[i + 1]) - from) * size;
          if (bytes > 0) {
            copier.accept(
                stage.asSlice((from - first) * size, bytes),
                host.asSlice((onHost[i] + from - onDevice[i]) * size, bytes));
          }
        }
      };
    }
  }

  private final Context context;
  private final SparseFeatures input;
  private final long[] counts;
  private final long sliceEntries;
  private final Job job;
  private final int valueBytes;
  private final MemorySegment values;
  private final @Nullable MemorySegment weights;

  /** Where each feature ends so far; once all rows are in, that is its count after its start. */
  private final long[] ends;

  /**
   * Makes room for so many entries of each column, and plans slices of about {@code sliceEntries}.
   */
  HostColumns(
      Context context,
      SparseFeatures input,
      long[] counts,
      long sliceEntries,
      Arena arena,
      Job job) {
    this.context = context;
    this.input = input;
    this.counts = counts;
    this.sliceEntries = sliceEntries;
    this.job = job;
    valueBytes = input.matrix().type().bytes();
    values = NativeMemory.allocate(arena, input.entries() * valueBytes);
    weights = input.weighted() ? NativeMemory.allocate(arena, input.entries() * Long.BYTES) : null;
    ends = new long[counts.length];
    Arrays.setAll(ends, c -> c == 0 ? 0 : ends[c - 1] + counts[c - 1]);
  }

  /** Appends the entries of some rows to their columns. */
  void add(DeviceRows rows) {
    Pieces pieces = new Pieces(Arrays.stream(rows.columnStarts()).asLongStream().toArray(), ends);
    try (Owner owner = new Owner()) {
      DeviceRows.Transposed moved = rows.transpose(owner);
      download(moved.values(), pieces, values, valueBytes);
      if (weights != null) {
        download(moved.weights(), pieces, weights, Long.BYTES);
      }
    }
    Arrays.setAll(ends, c -> ends[c] + rows.entries(c));
  }

  @Override
  public int sliceCount(int[] features) {
    long entries = Arrays.stream(features).mapToLong(f -> counts[f]).sum();
    return Math.toIntExact(Math.max(1, Math.ceilDiv(entries, sliceEntries)));
  }

  @Override
  public void forEach(int[] features, Consumer<Slice> pass) {
    int slices = sliceCount(features);
    for (int i = 0; i < slices; i++) {
      job.checkInterrupt();
      try (Owner owner = new Owner()) {
        pass.accept(upload(features, i, slices, owner));
      }
    }
  }

  private Slice upload(int[] features, int slice, int slices, Owner owner) {
    IntToLongFunction before = f -> counts[f] * slice / slices;
    Pieces pieces = new Pieces(new long[features.length + 1], new long[features.length]);
    ColumnTable table = new ColumnTable(input.count());
    long longest = 0;
    for (int i = 0; i < features.length; i++) {
      int f = features[i];
      long length = counts[f] * (slice + 1) / slices - before.applyAsLong(f);
      pieces.onHost[i] = ends[f] - counts[f] + before.applyAsLong(f);
      pieces.onDevice[i + 1] = pieces.onDevice[i] + length;
      table.setSparse(input, f, pieces.onDevice[i], length);
      longest = Math.max(longest, length);
    }
    ClBuffer data = owner.own(upload(pieces, values, valueBytes));
    return new Slice(
        before,
        Math.toIntExact(longest),
        data,
        owner.own(table.upload(context, job)),
        weights == null ? data : owner.own(upload(pieces, weights, Long.BYTES)),
        owner);
  }

  private ClBuffer upload(Pieces pieces, MemorySegment source, int size) {
    return context.upload(
        pieces.entries() * size, pieces.pair(source, size, MemorySegment::copyFrom), job);
  }

  private void download(ClBuffer source, Pieces pieces, MemorySegment target, int size) {
    Transfers.Window taker = pieces.pair(target, size, (stage, host) -> host.copyFrom(stage));
    context.transfers().download(source.handle(), 0, pieces.entries() * size, taker, job);
  }
}
