package io.ghist.compute.opencl;

import io.ghist.compute.ChangeCheck;
import io.ghist.compute.Features;
import io.ghist.data.Column;
import io.ghist.data.DeviceColumn;
import io.ghist.data.HostColumn;
import io.ghist.support.Job;
import io.ghist.support.Phase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * An input as slices that each fit a device buffer. They stay on the device if they fit half of its
 * memory together. Otherwise each pass uploads them again, one at a time.
 */
final class Slices implements Columns, AutoCloseable {
  private final Context context;
  private final Features input;
  private final Job job;
  private final int sliceRows;
  private final boolean resident;
  private final List<Slice> kept = new ArrayList<>();

  /** By slice, for those that are uploaded again. One that stays is a snapshot. */
  private final Map<Long, ChangeCheck> checks = new HashMap<>();

  Slices(Context context, Features input, long bufferBytes, long memoryBytes, Job job) {
    this.context = context;
    this.input = input;
    this.job = job;
    boolean onDevice = input.get(0).column() instanceof DeviceColumn;
    if (input.get(0).column() instanceof DeviceColumn given) {
      OpenClDevice.checkCurrent(ClBuffer.of(given.buffer()), context);
    }
    long weightBytes = input.weighted() ? Long.BYTES : 0;
    long valueBytes = weightBytes + (onDevice ? 0 : input.rowBytes());
    long rowBytes = valueBytes + (onDevice ? 0 : Math.ceilDiv(input.count(), 8));
    long padding = 2L * ColumnPacker.ALIGNMENT * input.count();
    sliceRows =
        Math.clamp((bufferBytes - padding) / Math.max(1, rowBytes), 64, Slice.MAX_ROWS) & -64;
    resident = rowBytes * input.rows() <= memoryBytes / 2;
    if (resident) {
      job.begin(Phase.UPLOAD, valueBytes * input.rows());
      try {
        for (int i = 0; i < sliceCount(); i++) {
          kept.add(upload(i, allFeatures(), job::advance));
        }
      } catch (RuntimeException | Error e) {
        kept.forEach(Slice::close);
        throw e;
      }
    }
  }

  @Override
  public int sliceCount(int[] features) {
    return sliceCount();
  }

  private int sliceCount() {
    return Math.toIntExact(Math.ceilDiv(input.rows(), sliceRows));
  }

  /** Returns whether a pass costs no upload. */
  boolean areResident() {
    return resident;
  }

  int[] allFeatures() {
    return IntStream.range(0, input.count()).toArray();
  }

  @Override
  public void forEach(int[] features, Consumer<Slice> pass) {
    for (int i = 0; i < sliceCount(); i++) {
      job.checkInterrupt();
      if (resident) {
        pass.accept(kept.get(i));
      } else {
        try (Slice slice = upload(i, features, _ -> {})) {
          pass.accept(slice);
        }
      }
    }
  }

  @Override
  public void close() {
    kept.forEach(Slice::close);
  }

  private Slice upload(int index, int[] features, LongConsumer sent) {
    long first = (long) index * sliceRows;
    int rows = (int) Math.min(sliceRows, input.rows() - first);
    return Owner.forResult(owner -> upload(features, first, rows, sent, owner));
  }

  /** Uploads what is not on the device yet. The first row is a multiple of 8. */
  private Slice upload(int[] features, long first, int rows, LongConsumer sent, Owner owner) {
    List<? extends Column> sources =
        Arrays.stream(features).mapToObj(f -> input.get(f).column()).toList();
    long skipped = first;
    ClBuffer data;
    if (sources.getFirst() instanceof DeviceColumn given) {
      data = ClBuffer.of(given.buffer());
    } else {
      ColumnPacker packer = new ColumnPacker(sources, first, rows);
      AtomicLongArray fingerprints = resident ? null : new AtomicLongArray(features.length);
      data = owner.own(packer.upload(context, job, sent, fingerprints));
      if (fingerprints != null) {
        ChangeCheck check = checks.computeIfAbsent(first, _ -> ChangeCheck.ofFeatures(input));
        for (int i = 0; i < features.length; i++) {
          check.report(features[i], fingerprints.get(i));
        }
      }
      sources = packer.columnsIn(data);
      skipped = 0;
    }
    ColumnTable table = new ColumnTable(input.count());
    for (int i = 0; i < features.length; i++) {
      DeviceColumn column = (DeviceColumn) sources.get(i);
      long values = column.valuesOffset() + skipped * column.type().bytes();
      long bitmap = column.validityOffset();
      long validity = bitmap == DeviceColumn.NO_NULLS ? bitmap : bitmap + skipped / 8;
      table.set(features[i], column.type(), input.missing(features[i]), rows, values, validity, 0);
    }
    ClBuffer columns = owner.own(table.upload(context, job));
    HostColumn perRow = input.weights();
    ClBuffer weights =
        perRow == null
            ? columns
            : owner.own(new ColumnPacker(List.of(perRow), first, rows).upload(context, job, sent));
    return new Slice(_ -> first, rows, data, columns, weights, owner);
  }
}
