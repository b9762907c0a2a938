package io.ghist.bench;

import static io.ghist.bench.CaseTimer.require;

import io.ghist.GHist;
import io.ghist.data.HostColumn;
import io.ghist.format.CutsFile;
import io.ghist.format.IndexExport;
import io.ghist.format.IndexFile;
import io.ghist.format.OpenTable;
import io.ghist.format.TextSetting;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Layout;
import io.ghist.index.PaddedBins;
import io.ghist.index.Storage;
import io.ghist.testing.Indexes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The cases of {@link InterfaceBenchmark} that read or write one index.
 *
 * @param suffix what follows the names of the readers' cases
 */
record OutCases(GHistIndexMatrix index, String suffix, CaseTimer timer) {
  private static final int CELLS = 1 << 21;
  private static final int SINGLE_BINS = 1 << 17;

  static boolean wantsReaders(String suffix, CaseTimer timer) {
    return Stream.of("bin", "row", "column", "padded").anyMatch(name -> timer.wants(name + suffix));
  }

  /** Times one random cell, one of many rows in order, one whole column, and the padded copy. */
  void readers() throws Exception {
    int features = index.features();
    int rows = Math.toIntExact(index.rows());
    SplittableRandom random = new SplittableRandom(0);
    int[] someRows = random.ints(SINGLE_BINS, 0, rows).toArray();
    int[] someFeatures = random.ints(SINGLE_BINS, 0, features).toArray();
    int[] target = new int[Math.max(SINGLE_BINS, Math.max(rows, features))];
    timer.timeEach(
        "bin" + suffix,
        SINGLE_BINS,
        timer.copyOf(Integer.BYTES),
        () -> readBins(someRows, someFeatures, target),
        bins -> require(bins[0] == index.row(someRows[0])[someFeatures[0]], "bin"));
    int count = Math.min(rows, CELLS / features);
    timer.timeEach(
        "row" + suffix,
        count,
        timer.copyOf((double) features * Integer.BYTES),
        () -> readRows(count, target),
        bins ->
            require(
                IntStream.range(0, features).allMatch(f -> bins[f] == index.bin(count - 1, f)),
                "row"));
    timer.time(
        "column" + suffix,
        timer.copyOf((double) rows * Integer.BYTES),
        () -> {
          index.readColumn(1, 0, rows, target);
          return target;
        },
        bins ->
            require(
                IntStream.range(0, rows).allMatch(row -> bins[row] == index.bin(row, 1)),
                "column"));
    if (timer.wants("padded" + suffix) && (index.layout() == Layout.SPARSE || index.bits() == 8)) {
      int bytes = Math.max(index.bits(), Storage.bitsFor(index.cuts().totalBins() + 1)) / Byte.SIZE;
      timer.time(
          "padded" + suffix,
          timer.copyOf((double) index.entries() * bytes),
          index::padded,
          this::check);
    }
  }

  /** Times the index file and the cuts' JSON. */
  void storage() throws Exception {
    timer.timeWriting(
        "save", "saved.ghist", file -> IndexFile.write(index, file), IndexFile::verify);
    if (timer.wants("load") || timer.wants("verify")) {
      Path file = timer.file("index.ghist");
      IndexFile.write(index, file);
      CaseTimer.Yardstick copy = timer.copyOf((double) Files.size(file));
      timer.time(
          "load",
          copy,
          () -> IndexFile.read(file),
          read -> require(Indexes.contents(read).equals(Indexes.contents(index)), "index"));
      timer.time(
          "verify",
          copy,
          () -> {
            IndexFile.verify(file);
            return file;
          },
          _ -> {});
      Files.delete(file);
    }
    Path json = timer.file("cuts.json");
    timer.timeWriting(
        "cuts-out",
        "saved.json",
        file -> CutsFile.write(index.cuts(), file),
        file -> Files.copy(file, json));
    if (timer.wants("cuts-in")) {
      if (!Files.exists(json)) {
        CutsFile.write(index.cuts(), json);
      }
      timer.time(
          "cuts-in",
          timer.copyOf((double) Files.size(json)),
          () -> CutsFile.read(json),
          cuts -> require(cuts.equals(index.cuts()), "cuts"));
    }
    Files.deleteIfExists(json);
  }

  void exports() throws Exception {
    for (String format : List.of("arrow", "parquet", "csv")) {
      timer.timeWriting(
          "export-" + format,
          "bins." + format,
          file -> IndexExport.write(index, file),
          this::checkExport);
    }
  }

  private int[] readBins(int[] rows, int[] features, int[] target) {
    for (int i = 0; i < rows.length; i++) {
      target[i] = index.bin(rows[i], features[i]);
    }
    return target;
  }

  private int[] readRows(int count, int[] target) {
    for (int row = 0; row < count; row++) {
      index.readRow(row, target);
    }
    return target;
  }

  private void check(PaddedBins padded) {
    long row = index.rows() - 1;
    int[] bins = index.row(row);
    int place = 0;
    for (int f = 0; f < bins.length; f++) {
      if (bins[f] != index.unstoredBin(f)) {
        require(padded.get(row, place++) == index.cuts().globalBin(f, bins[f]), "padded row");
      }
    }
  }

  private void checkExport(Path file) {
    int last = index.features() - 1;
    try (OpenTable open =
        GHist.builder().text(TextSetting.HEADER, "yes").build().open(List.of(file))) {
      HostColumn column = (HostColumn) open.table().columns().get(last);
      int[] bins = index.column(last);
      require(
          column.rows() == bins.length
              && IntStream.range(0, bins.length)
                  .allMatch(row -> column.getDouble(row) == bins[row]),
          "export");
    }
  }
}
