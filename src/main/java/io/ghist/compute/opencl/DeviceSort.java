package io.ghist.compute.opencl;

import io.ghist.data.ColumnType;
import io.ghist.data.DeviceBuffer;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sorts records in the memory of an OpenCL device, in place.
 *
 * {@snippet :
 * DeviceSort sort = DeviceSort.on(device);
 * Records entries = Records.of(columns, ColumnType.INT32, count).withValues(values, Float.BYTES);
 * sort.sortRows(rowPointers, rows, entries);
 * sort.using(ShortMethod.MERGE).sortRows(rowPointers, rows, entries);
 * }
 *
 * <p>Floats are ordered as IEEE 754's totalOrder has them: -0 before 0, and NaNs beyond the
 * infinity of their sign. Equal keys may end up in any order unless a method says that it is
 * stable. Calls queue their work on {@link OpenClDevice#queue} and may return before it is done.
 * Instances are immutable and safe to share among threads.
 */
public final class DeviceSort {
  /** How a row, bucket or tile of at most {@link #tileLength} records is sorted. */
  public enum ShortMethod {
    /** Insertion, by one work-item per row. */
    INSERTION,
    /** Median-of-three quicksort that ends in insertion, by one work-item per row. */
    QUICK,
    /** Odd-even transposition in local memory, with several rows per work-group. */
    ODD_EVEN,
    /** The bitonic network in local memory, with several rows per work-group. */
    BITONIC,
    /** Bottom-up merging in local memory, with several rows per work-group. */
    MERGE,
    /** The block radix sort on the bits below the keys' common prefix, a work-group per row. */
    RADIX;

    boolean isPerWorkItem() {
      return this == INSERTION || this == QUICK;
    }
  }

  /** How a longer row is sorted. Each takes temporary memory for one more copy of the records. */
  public enum LongMethod {
    /** Sorts each tile, then merges the tiles bottom-up. */
    MERGE,
    /** The bucket sort, with buckets that are equal parts of the range of keys. */
    UNIFORM_BUCKETS,
    /** The bucket sort, with buckets between the quantiles of a sample. */
    ADAPTIVE_BUCKETS
  }

  /** How COO triples are ordered. */
  public enum CooMethod {
    /** Moves each entry to its row by an atomic counter, then sorts the rows. It takes a copy. */
    COUNTING,
    /** The bitonic sort of the triples, which needs no temporary memory. */
    BITONIC
  }

  /** Which records of a sorted tile each work-item ends up with. */
  public enum Arrangement {
    /** Neighbours, so the tile is written in sorted order. */
    BLOCKED,
    /** Work-item w of n has ranks w, w + n, w + 2n, ..., and writes them after those of w - 1. */
    STRIPED
  }

  /**
   * The settings of {@link #radixSortTiles}. Bits are those of the key as an unsigned number of the
   * same order: a signed key has its top bit inverted, and a negative float all of them.
   *
   * @param lowBit the lowest bit that counts
   * @param highBit one more than the highest
   * @param itemsPerWorkItem 1, 2, 4, 8 or 16; a tile has {@link #groupSize} times as many records
   * @param output the order in which each tile is written
   */
  public record Radix(int lowBit, int highBit, int itemsPerWorkItem, Arrangement output) {
    /** Checks the numbers. */
    public Radix {
      Arguments.checkRange("highBit", highBit, 0, Long.SIZE);
      Arguments.checkRange("lowBit", lowBit, 0, highBit);
      if (Integer.bitCount(itemsPerWorkItem) != 1
          || Integer.numberOfTrailingZeros(itemsPerWorkItem) > SortTuning.ITEM_BITS) {
        throw new IllegalArgumentException(
            "itemsPerWorkItem is %d, but must be a power of two up to %d"
                .formatted(itemsPerWorkItem, 1 << SortTuning.ITEM_BITS));
      }
    }
  }

  /**
   * The cuts of some features, for {@link #binRows}.
   *
   * @param pointers {@code features + 1} unsigned 32-bit positions, where each feature's cuts start
   * @param features the number of features
   * @param values the cuts as keys, ascending within each feature
   */
  public record Cuts(DeviceBuffer pointers, int features, Records values) {
    /** Checks that the bins can be numbered. */
    public Cuts {
      Arguments.checkRange("features", features, 0, Integer.MAX_VALUE - values.count);
    }

    /** Returns the number of bins. Each feature has one more than it has cuts. */
    public int bins() {
      return values.count + features;
    }
  }

  /** Keys at the start of one buffer, perhaps with values at the start of another. */
  public static final class Records {
    private final ClBuffer keys;
    private final ColumnType keyType;
    private final int count;
    private final ClBuffer values;
    private final int valueBytes;
    private final boolean descending;
    private final @Nullable ClBuffer rowIndices;

    private Records(
        ClBuffer keys,
        ColumnType keyType,
        int count,
        ClBuffer values,
        int valueBytes,
        boolean descending,
        @Nullable ClBuffer rowIndices) {
      this.keys = keys;
      this.keyType = keyType;
      this.count = count;
      this.values = values;
      this.valueBytes = valueBytes;
      this.descending = descending;
      this.rowIndices = rowIndices;
    }

    /** Refers to keys alone, to be sorted ascending. The caller still owns the buffer. */
    public static Records of(DeviceBuffer keys, ColumnType keyType, int count) {
      Arguments.checkCount("count", count);
      ClBuffer buffer = OpenClDevice.of(keys).own(keys, "keys", (long) count * keyType.bytes());
      return new Records(buffer, keyType, count, buffer, 0, false, null);
    }

    /**
     * Returns these records with a value of any size for each key. Values of 4 or 8 bytes travel
     * with the keys; others are gathered afterwards through a temporary copy.
     */
    public Records withValues(DeviceBuffer values, int valueBytes) {
      Arguments.checkRange("valueBytes", valueBytes, 1, Integer.MAX_VALUE);
      ClBuffer buffer = beside(values, "values", valueBytes, List.of(keys));
      return new Records(keys, keyType, count, buffer, valueBytes, descending, rowIndices);
    }

    /** Returns these records, to be sorted with the largest key first. */
    public Records descending() {
      return new Records(keys, keyType, count, values, valueBytes, true, rowIndices);
    }

    ColumnType keyType() {
      return keyType;
    }

    int count() {
      return count;
    }

    ClBuffer values() {
      return values;
    }

    int valueBytes() {
      return valueBytes;
    }

    Records movedTo(ClBuffer otherKeys, ClBuffer otherValues) {
      return new Records(otherKeys, keyType, count, otherValues, valueBytes, descending, null);
    }

    /** Returns what RECORDS in records.cl stands for. The keys fill in for unused buffers. */
    List<Object> arguments() {
      long sign = 1L << (keyType.bytes() * Byte.SIZE - 1);
      long flip =
          switch (keyType) {
            case UINT8, UINT16, UINT32, UINT64 -> 0;
            default -> sign;
          };
      long flipNegative =
          switch (keyType) {
            case FLOAT16, FLOAT32, FLOAT64 -> sign - 1;
            default -> 0;
          };
      ClBuffer rows = rowIndices == null ? keys : rowIndices;
      return List.of(keys, values, rows, descending ? ~flip : flip, flipNegative);
    }

    private Records asTriples(ClBuffer rows) {
      return new Records(keys, keyType, count, values, valueBytes, descending, rows);
    }

    private ClBuffer checkedRowIndices(DeviceBuffer rows) {
      if (keyType.bytes() != Integer.BYTES) {
        throw new IllegalArgumentException("column indices must have 32 bits, but are " + keyType);
      }
      return beside(rows, "rowIndices", Integer.BYTES, List.of(keys, values));
    }

    /** Checks a buffer that has an element for each key. */
    private ClBuffer beside(DeviceBuffer buffer, String role, int bytes, List<ClBuffer> others) {
      ClBuffer ours = keys.context().device().own(buffer, role, (long) count * bytes);
      if (others.stream().anyMatch(other -> other.handle().equals(ours.handle()))) {
        throw new IllegalArgumentException(role + " must have a buffer of their own");
      }
      return ours;
    }
  }

  private final SortKernels numbers;
  private final SortTuning tuning;

  private DeviceSort(SortKernels numbers, SortTuning tuning) {
    this.numbers = numbers;
    this.tuning = tuning;
  }

  /** Returns the sorts of a device, which choose each method by measured thresholds. */
  public static DeviceSort on(OpenClDevice device) {
    Context context = device.open();
    return new DeviceSort(
        SortKernels.forNumbers(context, context.subGroups()), SortTuning.MEASURED);
  }

  /** Returns sorts that use this method for every short row, bucket and tile. */
  public DeviceSort using(ShortMethod method) {
    return new DeviceSort(numbers, tuning.with(method));
  }

  /** Returns sorts that use this method for every long row and bucket. */
  public DeviceSort using(LongMethod method) {
    return new DeviceSort(numbers, tuning.with(method));
  }

  /** Returns sorts that use this method in {@link #cooToCsr}. */
  public DeviceSort using(CooMethod method) {
    return new DeviceSort(numbers, tuning.with(method));
  }

  /** Returns the work-items per group for such records, which depends on local memory. */
  public int groupSize(Records records) {
    return kernelsFor(records).groupSize();
  }

  /** Returns how many such records a work-group sorts: the most that a short row has. */
  public int tileLength(Records records) {
    return kernelsFor(records).tile();
  }

  /** Sorts a whole list as one row. A short list takes a single launch, and no waiting. */
  public void sort(Records records) {
    run(records, (kernels, carried) -> withSorter(kernels, carried, RowSorter::sortList));
  }

  /**
   * Sorts each row by the method for its length, and leaves rows in order alone. It waits for the
   * device once, and once more for each round of the bucket sort.
   *
   * @param rowPointers {@code rows + 1} unsigned 32-bit positions; row r runs from the r-th up to
   *     the next
   * @throws IllegalArgumentException if they descend or pass the last record; nothing is changed
   */
  public void sortRows(DeviceBuffer rowPointers, int rows, Records records) {
    RowClasses.Bounds bounds = bounds(rowPointers, rows);
    run(
        records,
        (kernels, carried) -> withSorter(kernels, carried, sorter -> sorter.sort(bounds, carried)));
  }

  /**
   * Sorts each row under the caller's ordering. One work-item takes a whole row, however long.
   *
   * @param method {@code INSERTION}, which is stable, or {@code QUICK}
   * @param ordering an OpenCL C expression that is true if key {@code a} must go before key {@code
   *     b}, such as {@code "abs(a) < abs(b)"}. The keys have their own type, but halves come as
   *     floats. It is compiled into a kernel, so it must be trusted as code is.
   */
  public void sortRowsBy(
      DeviceBuffer rowPointers, int rows, Records records, ShortMethod method, String ordering) {
    if (!method.isPerWorkItem()) {
      throw new IllegalArgumentException(
          "method is " + method + ", but must be INSERTION or QUICK");
    }
    if (records.descending) {
      throw new IllegalArgumentException("records under an ordering cannot also be descending");
    }
    RowClasses.Bounds bounds = bounds(rowPointers, rows);
    run(
        records,
        (kernels, carried) -> {
          try (Temporaries memory = new Temporaries(kernels.context())) {
            RowClasses classes = new RowClasses(kernels, memory, bounds, carried, 1);
            ShortRows.sortBy(
                kernels, method, ordering, classes.batch(0, RowClasses.CLASSES), carried);
          }
        });
  }

  /** Sorts a whole list by the bitonic network, which never waits and takes no copy of the keys. */
  public void bitonicSort(Records records) {
    run(records, BitonicSort::sort);
  }

  /**
   * Sorts triples by row, then column, with the bitonic network.
   *
   * @param rowIndices a signed 32-bit row for each entry, sorted along with it
   * @param entries 32-bit column indices, perhaps with values
   */
  public void bitonicSort(DeviceBuffer rowIndices, Records entries) {
    bitonicSort(entries.asTriples(entries.checkedRowIndices(rowIndices)));
  }

  /** Sorts each tile of a list on its own, stably, with the block radix sort. */
  public void radixSortTiles(Records records, Radix radix) {
    Arguments.checkRange("highBit", radix.highBit, 0, records.keyType.bytes() * Byte.SIZE);
    String options = SortKernels.define("STRIPED", radix.output == Arrangement.STRIPED);
    run(
        records,
        (full, carried) -> {
          SortKernels kernels =
              full.withItemBits(Integer.numberOfTrailingZeros(radix.itemsPerWorkItem));
          int tiles = kernels.tilesFor(carried.count);
          kernels
              .program(options, "radix", "radix_tiles")
              .launch("sort_tiles", tiles, carried, carried.count, radix.lowBit, radix.highBit);
        });
  }

  /**
   * Turns COO triples in any order into CSR. Repeated entries are kept.
   *
   * @param rowIndices a 32-bit row for each entry; its content afterwards is undefined
   * @param entries 32-bit column indices, perhaps with values; sorted by row, then column
   * @return {@code rows + 1} unsigned 32-bit row pointers, which the caller closes
   * @throws IllegalArgumentException if a row index is out of range; nothing is changed
   */
  public DeviceBuffer cooToCsr(DeviceBuffer rowIndices, int rows, Records entries) {
    Arguments.checkCount("rows", rows);
    ClBuffer indices = device().own(entries.checkedRowIndices(rowIndices), "rowIndices", 0);
    return filled(
        rows + 1L, pointers -> order(new CooRows(numbers, indices, rows, pointers), entries));
  }

  /**
   * Replaces each entry's column by its global bin, counts the hits, and sorts each row's bins.
   * Bins are numbered feature by feature, and within one an entry's bin is the number of cuts that
   * are at most its value. With {@link ShortMethod#MERGE} and {@link LongMethod#MERGE} this is the
   * row merge sort.
   *
   * @param columns a 32-bit feature for each entry
   * @param values the entries' values as keys of the cuts' type, none NaN; they are only read
   * @return an unsigned 32-bit count of hits for each bin, which the caller closes
   * @throws IllegalArgumentException if a column or a pointer is out of range, which leaves the
   *     columns undefined
   */
  public DeviceBuffer binRows(
      DeviceBuffer rowPointers, int rows, DeviceBuffer columns, Records values, Cuts cuts) {
    if (values.keyType != cuts.values.keyType || values.descending || cuts.values.descending) {
      throw new IllegalArgumentException("values and cuts must have one type, and be ascending");
    }
    device().own(values.keys, "values", 0);
    device().own(cuts.values.keys, "cuts", 0);
    ClBuffer bins = values.beside(columns, "columns", Integer.BYTES, List.of(values.keys));
    SortKernels kernels = kernelsFor(values);
    return filled(
        cuts.bins(),
        hitCounts -> {
          kernels.inTurn(() -> EntryBins.find(kernels, bins, values, cuts, hitCounts));
          sortRows(rowPointers, rows, Records.of(bins, ColumnType.INT32, values.count));
        });
  }

  /** Returns a new buffer of 32-bit words, unless filling it fails. */
  private ClBuffer filled(long words, Consumer<ClBuffer> fill) {
    return Owner.forResult(
        owner -> {
          ClBuffer buffer = owner.own(numbers.context().allocate(words * Integer.BYTES));
          fill.accept(buffer);
          return buffer;
        });
  }

  private void order(CooRows coo, Records entries) {
    run(
        entries,
        (kernels, carried) -> {
          coo.count(carried.count);
          if (tuning.coo() == CooMethod.BITONIC) {
            coo.scan();
            bitonicSort(carried.asTriples(coo.rowIndices()));
          } else {
            withSorter(kernels, carried, sorter -> coo.scatterAndSort(kernels, carried, sorter));
          }
        });
  }

  private void withSorter(SortKernels kernels, Records records, Consumer<RowSorter> work) {
    try (RowSorter sorter = new RowSorter(kernels, tuning, records)) {
      work.accept(sorter);
    }
  }

  private void run(Records records, BiConsumer<SortKernels, Records> sort) {
    device().own(records.keys, "keys", 0);
    SortKernels kernels = kernelsFor(records);
    kernels.inTurn(
        () -> OddValues.sort(numbers, records, carried -> sort.accept(kernels, carried)));
  }

  private SortKernels kernelsFor(Records records) {
    boolean triples = records.rowIndices != null;
    return SortKernels.fitting(
        numbers.context(),
        numbers.subGroups(),
        triples ? Long.BYTES : records.keyType.bytes(),
        OddValues.carriedBytes(records),
        triples);
  }

  private RowClasses.Bounds bounds(DeviceBuffer rowPointers, int rows) {
    Arguments.checkCount("rows", rows);
    return RowClasses.Bounds.ofPointers(
        device().own(rowPointers, "rowPointers", (rows + 1L) * Integer.BYTES), rows);
  }

  private OpenClDevice device() {
    return numbers.context().device();
  }
}
