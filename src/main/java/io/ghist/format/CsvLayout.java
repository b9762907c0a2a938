package io.ghist.format;

import java.util.List;

/**
 * Where the rows of a CSV or ARFF file are, and how they are written.
 *
 * @param linesAbove the lines before the first row of data
 * @param names the name of each column as written, and empty where it has none
 */
record CsvLayout(
    InputFile file, CsvRows.Dialect dialect, long linesAbove, List<String> names, boolean header) {}
