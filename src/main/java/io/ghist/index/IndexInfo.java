package io.ghist.index;

import java.util.Map;

/**
 * What an index is like, without its rows. {@link BinnedIndex} describes each part.
 *
 * @param carried the names of the columns for "label", "weight" and "group", as far as there are
 *     any
 */
public record IndexInfo(
    HistogramCuts cuts,
    long rows,
    Layout layout,
    int bits,
    long indexBytes,
    long entries,
    long missingCells,
    Map<String, String> carried) {}
