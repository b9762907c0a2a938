package io.ghist.index;

import io.ghist.support.Internal;
import io.ghist.support.Job;
import java.util.Arrays;

/**
 * How many rows each feature has in each bin, and in none.
 *
 * @param bins by feature and local bin
 * @param missing by feature
 */
@Internal
public record HitCounts(long[][] bins, long[] missing) {
  /** Takes ownership of the counts per bin. */
  public static HitCounts of(long[][] bins, long rows, Job job) {
    long[] missing = new long[bins.length];
    job.forEachInBatches(
        bins.length,
        1024,
        feature -> {
          long present = 0;
          for (long hits : bins[feature]) {
            present += hits;
          }
          missing[feature] = rows - present;
        });
    return new HitCounts(bins, missing);
  }

  /** Adds the counts of other rows. */
  public void add(HitCounts other) {
    for (int f = 0; f < bins.length; f++) {
      missing[f] += other.missing[f];
      for (int bin = 0; bin < bins[f].length; bin++) {
        bins[f][bin] += other.bins[f][bin];
      }
    }
  }

  public long missingCells() {
    return Arrays.stream(missing).sum();
  }
}
