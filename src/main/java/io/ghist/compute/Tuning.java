package io.ghist.compute;

/**
 * How a back end likes its queries. These numbers change the time of a build and never its result.
 *
 * @param wholeRows a feature with at most this many rows is gathered whole
 * @param slots the most slots of a survey
 * @param trackedSlots the same, for a survey that tracks bits
 * @param buckets the buckets that a probe shares among its ranges
 * @param gatherRows gathering this many of a feature's keys costs about as much as another pass
 * @param independentFeatures whether a pass costs only what its features cost, so that threads may
 *     run the rounds of different features on their own
 */
public record Tuning(
    long wholeRows,
    int slots,
    int trackedSlots,
    int buckets,
    long gatherRows,
    boolean independentFeatures) {}
