package io.ghist.compute.opencl;

import static io.ghist.compute.opencl.SortKernels.define;

import io.ghist.compute.opencl.DeviceSort.Records;
import io.ghist.compute.opencl.DeviceSort.ShortMethod;
import io.ghist.data.ColumnType;
import java.util.List;
import java.util.Locale;

/** Launches the sorts in which a work-item or a work-group has a row to itself. */
final class ShortRows {
  private ShortRows() {}

  /** Sorts rows into the same places of {@code to}, which may be {@code from}. */
  static void sort(
      SortKernels kernels, ShortMethod method, RowClasses.Batch rows, Records from, Records to) {
    if (method.isPerWorkItem()) {
      sortPerWorkItem(kernels, method, "", rows, from, to);
      return;
    }
    int bits = method == ShortMethod.RADIX ? kernels.tileBits() : rows.bits();
    int groups = kernels.tilesFor((long) rows.count() << bits);
    kernels
        .program(define(method.name(), true), method.name().toLowerCase(Locale.ROOT), "short_rows")
        .launch("sort_ranges", groups, arguments(rows, from, to), bits);
  }

  /** Sorts rows of any length in place under an OpenCL C expression in {@code a} and {@code b}. */
  static void sortBy(
      SortKernels kernels,
      ShortMethod method,
      String ordering,
      RowClasses.Batch rows,
      Records records) {
    String preamble =
        "#define NATIVE %s\n#define ORDERING (%s)"
            .formatted(nativeType(records.keyType()), ordering.replaceAll("\\R", " "));
    sortPerWorkItem(kernels, method, preamble, rows, records, records);
  }

  private static void sortPerWorkItem(
      SortKernels kernels,
      ShortMethod method,
      String preamble,
      RowClasses.Batch rows,
      Records from,
      Records to) {
    kernels
        .programAfter(preamble, define("QUICK", method == ShortMethod.QUICK), "item_sort")
        .launchItems("sort_ranges", rows.count(), arguments(rows, from, to));
  }

  private static List<Object> arguments(RowClasses.Batch rows, Records from, Records to) {
    return List.of(rows.ranges(), rows.first(), rows.count(), from, to);
  }

  private static String nativeType(ColumnType type) {
    return switch (type) {
      case INT8 -> "char";
      case INT16 -> "short";
      case INT32 -> "int";
      case INT64 -> "long";
      case UINT8 -> "uchar";
      case UINT16 -> "ushort";
      case UINT32 -> "uint";
      case UINT64 -> "ulong";
      case FLOAT16, FLOAT32 -> "float";
      case FLOAT64 -> "double";
    };
  }
}
