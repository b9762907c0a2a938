package io.ghist.compute;

import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Notices a change of memory that is read outside the back ends, at the price of a pass per look.
 */
public final class MemoryWatch {
  private static final long TASK_BYTES = 1 << 22;

  private final List<MemorySegment> pieces = new ArrayList<>();
  private final Supplier<GHistException> failure;
  private final Job job;
  private final long[] first;

  private MemoryWatch(Stream<MemorySegment> segments, Supplier<GHistException> failure, Job job) {
    this.failure = failure;
    this.job = job;
    segments.forEach(
        whole -> {
          for (long at = 0; at < whole.byteSize(); at += TASK_BYTES) {
            pieces.add(whole.asSlice(at, Math.min(TASK_BYTES, whole.byteSize() - at)));
          }
        });
    first = fingerprints();
  }

  /** Starts to watch a column's values and nulls. */
  public static MemoryWatch of(HostColumn column, Job job) {
    return new MemoryWatch(
        column.chunks().stream()
            .flatMap(
                chunk ->
                    Stream.concat(
                        Stream.of(chunk.values().asSlice(0, chunk.rows() * column.type().bytes())),
                        Stream.ofNullable(chunk.validity())
                            .map(bits -> bits.asSlice(0, Math.ceilDiv(chunk.rows(), Byte.SIZE))))),
        () -> ChangeCheck.changed(column.name()),
        job);
  }

  /** Starts to watch in which cells a matrix has its entries. */
  public static MemoryWatch ofCells(SparseMatrix matrix, Job job) {
    MemorySegment rows =
        switch (matrix.rowsOfEntries()) {
          case SparseMatrix.Pointers given -> given.pointers();
          case SparseMatrix.Indices given -> given.indices();
        };
    return new MemoryWatch(
        Stream.of(rows, matrix.indices()), () -> ChangeCheck.changed(matrix), job);
  }

  /** Throws if the memory is not what it was at the start. */
  public void check() {
    if (!Arrays.equals(first, fingerprints())) {
      throw failure.get();
    }
  }

  private long[] fingerprints() {
    long[] sums = new long[pieces.size()];
    job.forEach(sums.length, i -> sums[i] = Fingerprint.of(pieces.get(i), 0));
    return sums;
  }
}
