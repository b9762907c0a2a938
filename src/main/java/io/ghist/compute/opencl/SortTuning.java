package io.ghist.compute.opencl;

import static io.ghist.compute.opencl.DeviceSort.ShortMethod.BITONIC;
import static io.ghist.compute.opencl.DeviceSort.ShortMethod.MERGE;
import static io.ghist.compute.opencl.DeviceSort.ShortMethod.RADIX;

import io.ghist.compute.opencl.DeviceSort.CooMethod;
import io.ghist.compute.opencl.DeviceSort.LongMethod;
import io.ghist.compute.opencl.DeviceSort.Records;
import io.ghist.compute.opencl.DeviceSort.ShortMethod;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which method sorts which rows. The first rule that a row does not exceed applies, and lengths
 * count as the next power of two. The figures behind {@link #MEASURED} are in docs/sorting.md.
 */
record SortTuning(List<ShortRule> shortRules, List<LongRule> longRules, CooMethod coo) {
  /** The method for rows of up to so many records, with keys and values of up to these sizes. */
  record ShortRule(int keyBytes, int valueBytes, int length, ShortMethod method) {}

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
              new ShortRule(4, 0, ANY, BITONIC),
              new ShortRule(8, 0, 64, BITONIC),
              new ShortRule(4, 4, 128, BITONIC),
              new ShortRule(4, 4, 2048, MERGE),
              new ShortRule(4, 4, ANY, RADIX),
              new ShortRule(ANY, ANY, 16, BITONIC),
              new ShortRule(ANY, ANY, ANY, MERGE)),
          List.of(
              new LongRule(8, LongMethod.MERGE), new LongRule(ANY, LongMethod.ADAPTIVE_BUCKETS)),
          CooMethod.COUNTING);

  SortTuning with(ShortMethod method) {
    return new SortTuning(List.of(new ShortRule(ANY, ANY, ANY, method)), longRules, coo);
  }

  SortTuning with(LongMethod method) {
    return new SortTuning(shortRules, List.of(new LongRule(ANY, method)), coo);
  }

  SortTuning with(CooMethod method) {
    return new SortTuning(shortRules, longRules, method);
  }

  ShortMethod forShortRows(Records records, int length) {
    return applicable(records, length).findFirst().orElseThrow();
  }

  /** A long row's tiles each span its keys, so a radix sort would find no prefix to skip. */
  ShortMethod forTilesOfLongRows(Records records, int tile) {
    return applicable(records, tile).filter(method -> method != RADIX).findFirst().orElse(RADIX);
  }

  LongMethod forLongRows(int tiles) {
    return longRules.stream().filter(rule -> tiles <= rule.tiles).findFirst().orElseThrow().method;
  }

  private Stream<ShortMethod> applicable(Records records, int length) {
    return shortRules.stream()
        .filter(rule -> records.keyType().bytes() <= rule.keyBytes)
        .filter(rule -> records.valueBytes() <= rule.valueBytes && length <= rule.length)
        .map(ShortRule::method);
  }
}
