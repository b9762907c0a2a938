package io.ghist.format;

import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.Job;
import java.util.Arrays;
import java.util.Optional;

/** Counts an index's bins again, which finds the faults that were there before its checksums. */
final class Recount {
  private static final int BLOCK = 1 << 12;

  private Recount() {}

  static Optional<String> firstFault(GHistIndexMatrix index, Job job) {
    String[] faults = new String[index.features()];
    job.forEach(faults.length, feature -> faults[feature] = fault(index, feature, job));
    return Arrays.stream(faults).filter(fault -> !fault.isEmpty()).findFirst();
  }

  private static String fault(GHistIndexMatrix index, int feature, Job job) {
    String name = index.cuts().feature(feature).name();
    long[] stored = index.hitCounts(feature);
    long[] counted = new long[stored.length + 1];
    int[] bins = new int[(int) Math.min(BLOCK, index.rows())];
    for (long row = 0; row < index.rows(); row += BLOCK) {
      job.checkInterrupt();
      int count = (int) Math.min(BLOCK, index.rows() - row);
      index.readColumn(feature, row, count, bins);
      for (int i = 0; i < count; i++) {
        if (bins[i] < GHistIndexMatrix.MISSING || bins[i] >= stored.length) {
          return "feature '%s' has bin %d of %d in row %d"
              .formatted(name, bins[i], stored.length, row + i);
        }
        counted[bins[i] + 1]++;
      }
    }
    int bin = Arrays.mismatch(stored, 0, stored.length, counted, 1, counted.length);
    return bin < 0
        ? ""
        : "bin %d of feature '%s' holds %d rows, but its hit count is %d"
            .formatted(bin, name, counted[bin + 1], stored[bin]);
  }
}
