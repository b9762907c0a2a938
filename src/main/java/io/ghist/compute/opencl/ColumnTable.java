package io.ghist.compute.opencl;

import io.ghist.compute.SparseFeatures;
import io.ghist.data.ColumnType;
import io.ghist.data.DeviceColumn;
import io.ghist.data.KeyRange;
import io.ghist.support.Job;

/** The array of {@code Column} in keys.cl, as the host fills it in. */
final class ColumnTable {
  private static final int FIELDS = 8;

  private final long[] fields;

  ColumnTable(int columns) {
    fields = new long[Math.multiplyExact(columns, FIELDS)];
  }

  /**
   * Says where a column lies. Offsets count bytes.
   *
   * @param validity the offset of its bitmap, or {@link DeviceColumn#NO_NULLS}
   * @param firstWeight the position of its first row's weight among all weights
   */
  void set(
      int position,
      ColumnType type,
      KeyRange missing,
      long rows,
      long values,
      long validity,
      long firstWeight) {
    long kind =
        switch (type) {
          case INT8, INT16, INT32, INT64 -> 0;
          case UINT8, UINT16, UINT32, UINT64 -> 1;
          case FLOAT16, FLOAT32, FLOAT64 -> 2;
        };
    long[] column = {
      values, validity, type.bytes(), kind, missing.low(), missing.high(), rows, firstWeight
    };
    System.arraycopy(column, 0, fields, position * FIELDS, FIELDS);
  }

  /**
   * Says that some entries of a sparse feature, and their weights, lie from position {@code first}
   * on.
   */
  void setSparse(SparseFeatures input, int feature, long first, long entries) {
    ColumnType type = input.type(feature);
    set(
        feature,
        type,
        input.missing(feature),
        entries,
        first * type.bytes(),
        DeviceColumn.NO_NULLS,
        first);
  }

  ClBuffer upload(Context context, Job job) {
    return context.upload(fields, job);
  }
}
