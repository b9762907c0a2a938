package io.ghist.compute;

/**
 * How a back end likes its queries. These numbers change the time of a build and never its result.
 *
 * @param wholeRows a feature with at most this many entries is sorted whole
 * @param entriesPerSlot a survey has a slot for this many entries, within its limits
 * @param slots the most slots of a survey
 * @param slotsPerBin a search for many bins may have this many slots for each, beyond those limits
 * @param trackedSlots the same, for a survey that tracks bits
 * @param buckets the most buckets that a probe shares among its ranges
 * @param entriesPerGathered gathering one in this many entries costs about as much as another pass
 * @param gatherRows the most keys that are worth gathering to spare a pass
 * @param independentFeatures whether a pass costs only what its features cost, so that threads may
 *     run the rounds of different features on their own
 */
public record Tuning(
    long wholeRows,
    int entriesPerSlot,
    int slots,
    int slotsPerBin,
    int trackedSlots,
    int buckets,
    int entriesPerGathered,
    long gatherRows,
    boolean independentFeatures) {
  private static final int MIN_SLOTS = 2048;
  private static final int MAX_SLOTS = 1 << 21;
  private static final int MIN_GATHER_ROWS = 8192;

  /**
   * Returns the limits of a search that has room for only so many keys, and so may take more
   * passes.
   */
  public Tuning gatheringAtMost(long keys) {
    return new Tuning(
        wholeRows,
        entriesPerSlot,
        slots,
        slotsPerBin,
        trackedSlots,
        buckets,
        entriesPerGathered,
        Math.min(gatherRows, Math.max(MIN_GATHER_ROWS, keys)),
        independentFeatures);
  }

  /** Returns the limits that suit a feature of this many entries and bins. */
  public Tuning forFeature(long entries, int bins) {
    long wanted = Math.max(MIN_SLOTS, entries / entriesPerSlot);
    long forBins = Math.min((long) slotsPerBin * bins, MAX_SLOTS);
    return new Tuning(
        wholeRows,
        entriesPerSlot,
        (int) Math.min(wanted, Math.max(slots, forBins)),
        slotsPerBin,
        (int) Math.min(wanted, Math.max(trackedSlots, forBins / 4)),
        (int) Math.min(wanted, buckets),
        entriesPerGathered,
        Math.clamp(entries / entriesPerGathered, MIN_GATHER_ROWS, gatherRows),
        independentFeatures);
  }
}
