package io.ghist.cli;

import io.ghist.GHist;
import io.ghist.format.IndexFile;
import io.ghist.format.OpenTable;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import java.nio.file.Path;
import java.util.List;

/** Where rows to train on or to predict come from: the files of one table, or a saved index. */
record Source(List<Path> files, boolean isIndex) {
  /** Looks at each file, so that one that is not there fails before any work. */
  static Source of(List<Path> given) {
    List<Path> files = BuildOptions.inputs(given);
    List<Path> indexes = files.stream().filter(IndexFile::isIndex).toList();
    if (!indexes.isEmpty() && files.size() > 1) {
      throw new UsageException(
          indexes.getFirst() + " is a saved index, which cannot be joined with other inputs");
    }
    return new Source(files, !indexes.isEmpty());
  }

  Path first() {
    return files.getFirst();
  }

  /**
   * Returns the rows under given cuts: a table is binned with them, and an index must have them.
   *
   * @param advice what to do about an index with other cuts
   */
  GHistIndexMatrix binned(GHist reader, BuildOptions options, HistogramCuts cuts, String advice) {
    if (!isIndex) {
      try (OpenTable input = reader.open(files, cuts)) {
        return options.forTable(reader, input.table()).index(input.table(), cuts);
      }
    }
    GHistIndexMatrix index = IndexFile.read(first());
    if (!index.cuts().equals(cuts)) {
      index.close();
      throw new GHistException(first() + " has other cuts than " + advice);
    }
    return index;
  }
}
