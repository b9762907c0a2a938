package io.ghist.compute;

/**
 * The result of a {@link Binning}.
 *
 * @param bins the rows, in host or device memory
 * @param hits as {@link Binning#newHitCounts}, with the input's entries counted
 */
public record Binned<T>(T bins, long[][] hits) {}
