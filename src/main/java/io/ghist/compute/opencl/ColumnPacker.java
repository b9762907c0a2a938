package io.ghist.compute.opencl;

import io.ghist.compute.Fingerprint;
import io.ghist.data.Column;
import io.ghist.data.DeviceColumn;
import io.ghist.data.HostColumn;
import io.ghist.support.Job;
import io.ghist.support.Sizes;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Lays some rows of host columns end to end in one device buffer, their batches joined. */
final class ColumnPacker {
  /** A warp's loads then start on a cache line, and no window splits a value or a bitmap word. */
  static final int ALIGNMENT = 128;

  private final List<HostColumn> columns = new ArrayList<>();
  private final long firstRow;
  private final long rows;

  /** Where column c's values (2c) and bitmap (2c + 1) start, followed by the end. */
  private final long[] starts;

  ColumnPacker(List<? extends Column> columns, long firstRow, long rows) {
    this.firstRow = firstRow;
    this.rows = rows;
    starts = new long[2 * columns.size() + 1];
    int part = 0;
    for (Column column : columns) {
      if (!(column instanceof HostColumn host)) {
        throw new IllegalArgumentException("column '" + column.name() + "' is already on a device");
      }
      this.columns.add(host);
      for (int end = part + 2; part < end; part++) {
        starts[part + 1] = starts[part] + Sizes.align(bytesOf(part), ALIGNMENT);
      }
    }
  }

  /** Returns a new buffer with the rows. {@code sent} hears of the bytes as they go. */
  ClBuffer upload(Context context, Job job, LongConsumer sent) {
    return upload(context, job, sent, null);
  }

  /** The same, adding each column's {@link Fingerprint} to {@code fingerprints} unless null. */
  ClBuffer upload(
      Context context, Job job, LongConsumer sent, @Nullable AtomicLongArray fingerprints) {
    Transfers.Window filler =
        (offset, stage) -> {
          fill(offset, stage, fingerprints);
          sent.accept(stage.byteSize());
        };
    return context.upload(starts[starts.length - 1], filler, job);
  }

  /** Returns the columns as they lie in the uploaded buffer. */
  List<DeviceColumn> columnsIn(ClBuffer buffer) {
    List<DeviceColumn> placed = new ArrayList<>();
    for (int c = 0; c < columns.size(); c++) {
      HostColumn column = columns.get(c);
      long validity = column.mayHaveNulls() ? starts[2 * c + 1] : DeviceColumn.NO_NULLS;
      placed.add(
          new DeviceColumn(
              column.name(),
              column.type(),
              rows,
              buffer,
              starts[2 * c],
              validity,
              column.meaning()));
    }
    return placed;
  }

  private long bytesOf(int part) {
    HostColumn column = columns.get(part / 2);
    if (part % 2 == 0) {
      return rows * column.type().bytes();
    }
    return column.mayHaveNulls() ? Math.ceilDiv(rows, 64) * 8 : 0;
  }

  private void fill(long offset, MemorySegment stage, @Nullable AtomicLongArray fingerprints) {
    long end = offset + stage.byteSize();
    int found = Arrays.binarySearch(starts, offset);
    for (int part = found >= 0 ? found : -found - 2; starts[part] < end; part++) {
      long from = Math.max(offset, starts[part]) - starts[part];
      long bytes = Math.min(end - starts[part], bytesOf(part)) - from;
      if (bytes <= 0) {
        continue;
      }
      HostColumn column = columns.get(part / 2);
      MemorySegment target = stage.asSlice(starts[part] + from - offset, bytes);
      if (part % 2 == 0) {
        int size = column.type().bytes();
        column.copyValues(firstRow + from / size, bytes / size, target);
      } else {
        long[] words = new long[(int) (bytes / 8)];
        column.copyValidity(firstRow + from * 8, Math.min(bytes * 8, rows - from * 8), words);
        target.copyFrom(MemorySegment.ofArray(words));
      }
      if (fingerprints != null) {
        long inColumn = starts[part] + from - starts[part / 2 * 2];
        fingerprints.addAndGet(part / 2, Fingerprint.of(target, inColumn));
      }
    }
  }
}
