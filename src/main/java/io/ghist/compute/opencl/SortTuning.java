package io.ghist.compute.opencl;

import static io.ghist.compute.opencl.DeviceSort.ShortMethod.BITONIC;
import static io.ghist.compute.opencl.DeviceSort.ShortMethod.INSERTION;
import static io.ghist.compute.opencl.DeviceSort.ShortMethod.MERGE;

import io.ghist.compute.opencl.DeviceSort.CooMethod;
import io.ghist.compute.opencl.DeviceSort.LongMethod;
import io.ghist.compute.opencl.DeviceSort.ShortMethod;
import java.util.List;

/**
 * Which method sorts which rows. The first rule that a row does not exceed applies, and lengths
 * count as the next power of two. The figures behind {@link #MEASURED} are in docs/sorting.md.
 */
record SortTuning(List<ShortRule> shortRules, List<LongRule> longRules, CooMethod coo) {
  /** The method for rows of up to so many records, each of up to so many bytes with its value. */
  record ShortRule(int recordBytes, int length, ShortMethod method) {}

  /** The method for rows of up to so many tiles. */
  record LongRule(int tiles, LongMethod method) {}

  /** A bucket's number must fit a byte. */
  static final int MAX_GROUP_SIZE = 256;

  /** Log2 of the records that a work-item keeps in registers. */
  static final int ITEM_BITS = 4;

  /** Buckets average this part of a tile, so that few outgrow one. */
  static final int BUCKETS_PER_TILE = 3;

  private static final int ANY = Integer.MAX_VALUE;

  static final SortTuning MEASURED =
      new SortTuning(
          List.of(
              new ShortRule(ANY, 2, INSERTION),
              new ShortRule(4, ANY, BITONIC),
              new ShortRule(8, 512, BITONIC),
              new ShortRule(ANY, ANY, MERGE)),
          List.of(
              new LongRule(16, LongMethod.MERGE), new LongRule(ANY, LongMethod.ADAPTIVE_BUCKETS)),
          CooMethod.COUNTING);

  SortTuning with(ShortMethod method) {
    return new SortTuning(List.of(new ShortRule(ANY, ANY, method)), longRules, coo);
  }

  SortTuning with(LongMethod method) {
    return new SortTuning(shortRules, List.of(new LongRule(ANY, method)), coo);
  }

  SortTuning with(CooMethod method) {
    return new SortTuning(shortRules, longRules, method);
  }

  ShortMethod forShortRows(int recordBytes, int length) {
    return shortRules.stream()
        .filter(rule -> recordBytes <= rule.recordBytes && length <= rule.length)
        .findFirst()
        .orElseThrow()
        .method;
  }

  LongMethod forLongRows(int tiles) {
    return longRules.stream().filter(rule -> tiles <= rule.tiles).findFirst().orElseThrow().method;
  }
}
