package io.ghist.compute.opencl;

import io.ghist.compute.Features;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.DeviceColumn;
import io.ghist.data.HostColumn;
import io.ghist.data.KeyRange;
import io.ghist.support.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/** Consecutive rows of some features on the device, few enough for kernels to count in 32 bits. */
final class Slice implements AutoCloseable {
  static final int MAX_ROWS = 1 << 30;

  /** The fields of {@code Column} in keys.cl. */
  private static final int COLUMN_FIELDS = 6;

  private final List<ClBuffer> owned = new ArrayList<>();
  private final long firstRow;
  private final int rows;
  private final ClBuffer data;
  private final ClBuffer columns;
  private final ClBuffer weights;

  /**
   * Uploads what is not on the device yet.
   *
   * @param features the only features that kernels will read
   * @param firstRow a multiple of 8
   */
  Slice(
      Context context,
      Features input,
      int[] features,
      long firstRow,
      int rows,
      Job job,
      LongConsumer sent) {
    this.firstRow = firstRow;
    this.rows = rows;
    try {
      List<? extends Column> sources =
          Arrays.stream(features).mapToObj(f -> input.get(f).column()).toList();
      long skipped = firstRow;
      if (sources.getFirst() instanceof DeviceColumn resident) {
        data = ClBuffer.of(resident.buffer());
      } else {
        ColumnPacker packer = new ColumnPacker(sources, firstRow, rows);
        data = own(packer.upload(context, job, sent));
        sources = packer.columnsIn(data);
        skipped = 0;
      }
      long[] table = new long[input.count() * COLUMN_FIELDS];
      for (int i = 0; i < features.length; i++) {
        long[] fields =
            describe((DeviceColumn) sources.get(i), skipped, input.get(features[i]).missing());
        System.arraycopy(fields, 0, table, features[i] * COLUMN_FIELDS, COLUMN_FIELDS);
      }
      columns = own(context.upload(table, job));
      HostColumn rowWeights = input.weights();
      weights =
          rowWeights == null
              ? columns
              : own(
                  new ColumnPacker(List.of(rowWeights), firstRow, rows).upload(context, job, sent));
    } catch (RuntimeException | Error e) {
      owned.forEach(ClBuffer::close);
      throw e;
    }
  }

  long firstRow() {
    return firstRow;
  }

  int rows() {
    return rows;
  }

  ClBuffer data() {
    return data;
  }

  ClBuffer columns() {
    return columns;
  }

  /** Returns the rows' weights, or without weights some buffer that no kernel will read. */
  ClBuffer weights() {
    return weights;
  }

  @Override
  public void close() {
    owned.forEach(ClBuffer::close);
  }

  private ClBuffer own(ClBuffer buffer) {
    owned.add(buffer);
    return buffer;
  }

  private static long[] describe(DeviceColumn column, long skipped, KeyRange missing) {
    ColumnType type = column.type();
    long validity = column.validityOffset();
    return new long[] {
      column.valuesOffset() + skipped * type.bytes(),
      validity == DeviceColumn.NO_NULLS ? validity : validity + skipped / 8,
      type.bytes(),
      switch (type) {
        case INT8, INT16, INT32, INT64 -> 0;
        case UINT8, UINT16, UINT32, UINT64 -> 1;
        case FLOAT16, FLOAT32, FLOAT64 -> 2;
      },
      missing.low(),
      missing.high()
    };
  }
}
