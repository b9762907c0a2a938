package io.ghist.format;

import io.ghist.index.CodeBuffer;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.SparseCodes;
import io.ghist.support.Job;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts an index's bins again, which finds the faults that were there before its checksums. */
final class Recount {
  private static final int BLOCK = 1 << 12;
  private static final long CELLS_PER_STEP = 1 << 22;

  private final GHistIndexMatrix index;
  private final Job job;

  /** For each feature the missing cells, then the rows of each bin. */
  private final long[][] counted;

  private Recount(GHistIndexMatrix index, Job job) {
    this.index = index;
    this.job = job;
    counted = new long[index.features()][];
    Arrays.setAll(counted, f -> new long[1 + index.cuts().feature(f).bins()]);
  }

  static Optional<String> firstFault(GHistIndexMatrix index, Job job) {
    Recount recount = new Recount(index, job);
    SparseCodes codes = index.contents().storage().codes();
    return (codes == null ? recount.countDense() : recount.countSparse(codes))
        .or(recount::firstMiscount);
  }

  private Optional<String> countDense() {
    @Nullable String[] faults = new String[index.features()];
    // Each feature in turn reads the same rows, which a file beyond memory then brings in only
    // once.
    long step = Math.max(BLOCK, CELLS_PER_STEP / faults.length);
    for (long row = 0; row < index.rows(); row += step) {
      long from = row;
      long to = Math.min(index.rows(), row + step);
      job.forEach(faults.length, feature -> faults[feature] = countColumn(feature, from, to));
      Optional<String> fault = Arrays.stream(faults).flatMap(Stream::ofNullable).findFirst();
      if (fault.isPresent()) {
        return fault;
      }
    }
    return Optional.empty();
  }

  private @Nullable String countColumn(int feature, long from, long to) {
    long[] counts = counted[feature];
    int[] bins = new int[(int) Math.min(BLOCK, to - from)];
    for (long row = from; row < to; row += BLOCK) {
      int count = (int) Math.min(BLOCK, to - row);
      index.readColumn(feature, row, count, bins);
      for (int i = 0; i < count; i++) {
        if (bins[i] < GHistIndexMatrix.MISSING || bins[i] >= counts.length - 1) {
          return "feature '%s' has bin %d of %d in row %d"
              .formatted(name(feature), bins[i], counts.length - 1, row + i);
        }
        counts[bins[i] + 1]++;
      }
    }
    return null;
  }

  private Optional<String> countSparse(SparseCodes codes) {
    long[] byCode = new long[codes.totalBins()];
    int[] featureOf = new int[byCode.length];
    for (int f = 0; f < counted.length; f++) {
      Arrays.fill(featureOf, codes.offset(f), codes.offset(f + 1), f);
    }
    CodeBuffer buffer = new CodeBuffer(index.bits());
    int[] entries = new int[counted.length];
    for (GHistIndexMatrix.Chunk chunk : index.chunks()) {
      job.checkInterrupt();
      for (long row = 0; row < chunk.rows(); row++) {
        long length = chunk.rowStart(row + 1) - chunk.rowStart(row);
        boolean whole =
            length >= 0
                && length <= entries.length
                && chunk.rowStart(row + 1) <= chunk.rowStart(chunk.rows());
        if (whole) {
          buffer.read(chunk.bins(), chunk.rowStart(row), (int) length, entries);
        }
        if (!whole || !countRow(entries, (int) length, featureOf, byCode)) {
          return Optional.of(
              "the entries of row "
                  + (chunk.firstRow() + row)
                  + " are not bins of ascending features");
        }
      }
    }
    for (int f = 0; f < counted.length; f++) {
      long unstored = index.rows();
      for (int code = codes.offset(f); code < codes.offset(f + 1); code++) {
        counted[f][codes.bin(f, code) + 1] = byCode[code];
        unstored -= byCode[code];
      }
      counted[f][codes.unstored(f) + 1] = unstored;
    }
    return Optional.empty();
  }

  private static boolean countRow(int[] entries, int length, int[] featureOf, long[] byCode) {
    for (int i = 0, last = -1; i < length; last = featureOf[entries[i++]]) {
      if (entries[i] < 0 || entries[i] >= byCode.length || featureOf[entries[i]] <= last) {
        return false;
      }
      byCode[entries[i]]++;
    }
    return true;
  }

  private Optional<String> firstMiscount() {
    for (int f = 0; f < counted.length; f++) {
      long[] stored = index.hitCounts(f);
      int bin = Arrays.mismatch(stored, 0, stored.length, counted[f], 1, counted[f].length);
      if (bin >= 0) {
        return Optional.of(
            "bin %d of feature '%s' holds %d rows, but its hit count is %d"
                .formatted(bin, name(f), counted[f][bin + 1], stored[bin]));
      }
    }
    return Optional.empty();
  }

  private String name(int feature) {
    return index.cuts().feature(feature).name();
  }
}
