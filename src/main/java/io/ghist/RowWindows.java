package io.ghist;

import io.ghist.compute.Binning;
import io.ghist.compute.Windowed;
import io.ghist.format.IndexWriter;
import io.ghist.index.BinnedIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Layout;
import io.ghist.index.Relayout;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Bins dense input a window of rows at a time, and hands each on in the layout that is wanted. */
final class RowWindows {
  /**
   * A larger window gains nothing, and a smaller one has each feature's search set up too often.
   */
  private static final long MAX_BYTES = 64 << 20;

  private static final int PARTS_OF_MEMORY = 8;

  private final Windowed session;
  private final Binning binning;
  private final long rows;
  private final Job job;

  RowWindows(Windowed session, Binning binning, long rows, Job job) {
    this.session = session;
    this.binning = binning;
    this.rows = rows;
    this.job = job;
  }

  /** Returns the size of a window. */
  static long bytes(Job job) {
    return job.memory().share(MAX_BYTES, PARTS_OF_MEMORY);
  }

  /** Shows the rows in the dense layout, each piece valid until the next, and returns the hits. */
  long[][] dense(Consumer<GHistIndexMatrix.Chunk> taker) {
    return run(1, taker);
  }

  /** Shows the rows in the layout of {@code wanted}, as {@link IndexWriter} takes them. */
  void forEach(BinnedIndex.Contents wanted, Consumer<GHistIndexMatrix.Chunk> taker) {
    var _ =
        wanted.storage().layout() == Layout.DENSE
            ? dense(taker)
            : run(
                wanted.chunkRows(),
                window -> {
                  try (Arena arena = job.memory().newArena()) {
                    Relayout.toSparse(window, binning.bits(), wanted, arena, job).forEach(taker);
                  }
                });
  }

  /** Returns all chunks of the sparse layout, in memory that lives until {@code arena} closes. */
  List<GHistIndexMatrix.Chunk> sparse(BinnedIndex.Contents wanted, Arena arena) {
    List<GHistIndexMatrix.Chunk> chunks = new ArrayList<>();
    var _ =
        run(
            wanted.chunkRows(),
            window -> chunks.addAll(Relayout.toSparse(window, binning.bits(), wanted, arena, job)));
    return chunks;
  }

  /** Takes windows of a multiple of {@code step} rows. */
  private long[][] run(long step, Consumer<GHistIndexMatrix.Chunk> taker) {
    long rowBytes = binning.rowBytes();
    long size = Math.min(rows, Math.max(1, bytes(job) / rowBytes / step) * step) * rowBytes;
    // A window of the usual size is working room, which a table that fills the limit leaves free.
    try (Arena arena = size <= bytes(job) ? Arena.ofShared() : job.memory().newArena()) {
      MemorySegment window = NativeMemory.allocate(arena, size);
      return session.bin(
          binning,
          window,
          (first, count) ->
              taker.accept(
                  new GHistIndexMatrix.Chunk(
                      first, count, window.asSlice(0, count * rowBytes), null)));
    }
  }
}
