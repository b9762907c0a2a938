package io.ghist.compute.opencl;

import io.ghist.compute.opencl.DeviceSort.CooMethod;
import io.ghist.compute.opencl.DeviceSort.LongMethod;
import io.ghist.compute.opencl.DeviceSort.ShortMethod;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Which method sorts which length. The figures behind {@link #MEASURED} are in docs/sorting.md.
 *
 * @param shortRows for rows that fit a tile, the method from each power of two of records upwards
 * @param longRows for longer rows, the method from each power of two of tiles upwards
 */
record SortTuning(
    NavigableMap<Integer, ShortMethod> shortRows,
    NavigableMap<Integer, LongMethod> longRows,
    CooMethod coo) {
  /** A bucket's number must fit a byte. */
  static final int MAX_GROUP_SIZE = 256;

  /** Log2 of the records that a work-item keeps in registers. */
  static int ITEM_BITS = 4;

  /** Buckets average this part of a tile, so that few outgrow one. */
  static int BUCKETS_PER_TILE = 3;

  static final SortTuning MEASURED =
      new SortTuning(
          new TreeMap<>(Map.of(1, ShortMethod.INSERTION, 8, ShortMethod.BITONIC)),
          new TreeMap<>(Map.of(1, LongMethod.MERGE, 16, LongMethod.ADAPTIVE_BUCKETS)),
          CooMethod.COUNTING);

  SortTuning with(ShortMethod method) {
    return new SortTuning(new TreeMap<>(Map.of(1, method)), longRows, coo);
  }

  SortTuning with(LongMethod method) {
    return new SortTuning(shortRows, new TreeMap<>(Map.of(1, method)), coo);
  }

  SortTuning with(CooMethod method) {
    return new SortTuning(shortRows, longRows, method);
  }

  /** Returns the method for rows whose length rounds up to 2^bits records. */
  ShortMethod forRecords(int bits) {
    return Objects.requireNonNull(shortRows.floorEntry(1 << bits)).getValue();
  }

  /** Returns the method for rows whose length rounds up to 2^bits tiles. */
  LongMethod forTiles(int bits) {
    return Objects.requireNonNull(longRows.floorEntry(1 << bits)).getValue();
  }
}
