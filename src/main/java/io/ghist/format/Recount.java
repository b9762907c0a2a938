package io.ghist.format;

import static java.util.Objects.requireNonNull;

import io.ghist.index.CodeBuffer;
import io.ghist.index.CodeOwners;
import io.ghist.index.ColumnBlocks;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.SparseCodes;
import io.ghist.support.Job;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts an index's bins again, which finds the faults that were there before its checksums. */
final class Recount {
  private static final int TASK_FEATURES = 64;
  private static final int BLOCK_ENTRIES = 1 << 12;
  private static final long TASK_CELLS = 1 << 20;

  /** A task has counters of its own, which this many rows or entries for each repay. */
  private static final long ROWS_PER_COUNTER = 16;

  /** With more bins than this in a sparse index, the threads seldom meet in shared counters. */
  private static final int MAX_OWN_COUNTERS = 1 << 18;

  private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);

  private final GHistIndexMatrix index;
  private final Job job;

  /** For each feature the missing cells, then the rows of each bin. */
  private final long[][] counted;

  private Recount(GHistIndexMatrix index, Job job) {
    this.index = index;
    this.job = job;
    counted = new long[index.features()][];
    job.forEachInBatches(
        counted.length, 1024, f -> counted[f] = new long[1 + index.cuts().feature(f).bins()]);
  }

  static Optional<String> firstFault(GHistIndexMatrix index, Job job) {
    Recount recount = new Recount(index, job);
    SparseCodes codes = index.contents().storage().codes();
    return (codes == null ? recount.countDense() : recount.countSparse(codes))
        .or(recount::firstMiscount);
  }

  private Optional<String> countDense() {
    int width = Math.min(TASK_FEATURES, counted.length);
    int groups = Math.ceilDiv(counted.length, width);
    long height = Math.max(TASK_CELLS / width, ROWS_PER_COUNTER * index.cuts().mostBins());
    // Tasks go down the rows together, which a file beyond memory then brings in only once.
    @Nullable String[] faults =
        new String[Math.toIntExact(Math.ceilDiv(index.rows(), height) * groups)];
    job.forEach(
        faults.length,
        task -> {
          int first = task % groups * width;
          long row = task / groups * height;
          faults[task] =
              new DenseCount(
                      first,
                      Math.min(width, counted.length - first),
                      row,
                      Math.min(height, index.rows() - row))
                  .run();
        });
    return first(faults);
  }

  /** Counts some features in some rows. */
  private final class DenseCount {
    private final int first;
    private final long row;
    private final long rows;
    private final long[][] counts;
    private @Nullable String fault;

    DenseCount(int first, int features, long row, long rows) {
      this.first = first;
      this.row = row;
      this.rows = rows;
      counts = Arrays.copyOfRange(counted, first, first + features);
    }

    @Nullable String run() {
      boolean alone = rows == index.rows();
      if (!alone) {
        Arrays.setAll(counts, f -> new long[counts[f].length]);
      }
      ColumnBlocks.forEach(index, first, counts.length, row, rows, this::count);
      for (int f = 0; !alone && f < counts.length; f++) {
        add(counts[f], counted[first + f]);
      }
      return fault;
    }

    private void count(int feature, long at, int[] bins, int count) {
      job.checkInterrupt();
      long[] own = counts[feature - first];
      for (int i = 0; i < count; i++) {
        int place = bins[i] + 1;
        if (place >= 0 && place < own.length) {
          own[place]++;
        } else if (fault == null) {
          fault =
              "feature '%s' has bin %d of %d in row %d"
                  .formatted(name(feature), bins[i], own.length - 1, row + at + i);
        }
      }
    }
  }

  private Optional<String> countSparse(SparseCodes codes) {
    long[] byCode = new long[codes.totalBins()];
    boolean shared = byCode.length > MAX_OWN_COUNTERS;
    long taskEntries = Math.max(TASK_CELLS / 4, shared ? 0 : ROWS_PER_COUNTER * byCode.length);
    List<GHistIndexMatrix.Chunk> chunks = index.chunks();
    @Nullable String[] faults = new String[chunks.size()];
    job.forEach(
        faults.length,
        at -> {
          GHistIndexMatrix.Chunk chunk = chunks.get(at);
          int parts = Math.clamp(chunk.rowStart(chunk.rows()) / taskEntries, 1, (int) chunk.rows());
          @Nullable String[] found = new String[parts];
          job.forEach(
              parts,
              part -> {
                long[] counts = shared ? byCode : new long[byCode.length];
                found[part] =
                    countRows(
                        chunk,
                        chunk.rows() * part / parts,
                        chunk.rows() * (part + 1) / parts,
                        counts,
                        shared);
                if (!shared) {
                  add(counts, byCode);
                }
              });
          faults[at] = first(found).orElse(null);
        });
    job.forEachInBatches(
        counted.length,
        1024,
        f -> {
          long unstored = index.rows();
          for (int code = codes.offset(f); code < codes.offset(f + 1); code++) {
            counted[f][codes.bin(f, code) + 1] = byCode[code];
            unstored -= byCode[code];
          }
          counted[f][codes.unstored(f) + 1] = unstored;
        });
    return first(faults);
  }

  private @Nullable String countRows(
      GHistIndexMatrix.Chunk chunk, long from, long to, long[] counts, boolean shared) {
    CodeOwners owners = requireNonNull(index.contents().storage().codes()).owners();
    CodeBuffer buffer = new CodeBuffer(index.bits());
    int[] entries = new int[counted.length + BLOCK_ENTRIES];
    long all = chunk.rowStart(chunk.rows());
    long loadedFrom = 0;
    long loadedTo = 0;
    for (long row = from; row < to; row++) {
      long start = chunk.rowStart(row);
      long end = chunk.rowStart(row + 1);
      boolean whole = start >= 0 && start <= end && end <= all && end - start <= counted.length;
      if (whole && (end > loadedTo || row == from)) {
        loadedFrom = start;
        loadedTo = Math.min(all, end + BLOCK_ENTRIES);
        buffer.read(chunk.bins(), start, (int) (loadedTo - start), entries);
      }
      if (!whole
          || !countRow(
              entries,
              (int) (start - loadedFrom),
              (int) (end - loadedFrom),
              owners,
              counts,
              shared)) {
        return "the entries of row "
            + (chunk.firstRow() + row)
            + " are not bins of ascending features";
      }
    }
    return null;
  }

  private static boolean countRow(
      int[] entries, int from, int to, CodeOwners owners, long[] counts, boolean shared) {
    for (int i = from, last = -1, feature; i < to; i++, last = feature) {
      int code = entries[i];
      feature = code < 0 || code >= counts.length ? -1 : owners.featureOf(code);
      if (feature <= last) {
        return false;
      }
      if (shared) {
        LONGS.getAndAdd(counts, code, 1L);
      } else {
        counts[code]++;
      }
    }
    return true;
  }

  private static void add(long[] counts, long[] totals) {
    synchronized (totals) {
      for (int i = 0; i < counts.length; i++) {
        totals[i] += counts[i];
      }
    }
  }

  private static Optional<String> first(@Nullable String[] faults) {
    return Arrays.stream(faults).flatMap(Stream::ofNullable).findFirst();
  }

  private Optional<String> firstMiscount() {
    for (int f = 0; f < counted.length; f++) {
      long[] stored = index.contents().hits().bins()[f];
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
