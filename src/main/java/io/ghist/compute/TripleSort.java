package io.ghist.compute;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ghist.data.SparseMatrix;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A parallel, stable counting sort of triples by row. Its counters grow with the rows, so they lie
 * in the arena and not on the heap.
 */
final class TripleSort {
  private static final int BLOCK = 1 << 12;

  private final SparseFeatures input;
  private final Arena arena;
  private final Job job;
  private final int rows;
  private final WatchedIndices rowIndices;

  /** For each part of the entries and each row: first a count, then the next place. */
  private final MemorySegment[] cursors;

  TripleSort(SparseFeatures input, SparseMatrix.Indices given, Arena arena, Job job) {
    this.input = input;
    this.arena = arena;
    this.job = job;
    rows = Math.toIntExact(given.count());
    // So few parts that their counters take less room than the entries do.
    int parts = Math.clamp(input.entries() / (4L * rows + 4 * BLOCK), 1, job.threads());
    rowIndices = new WatchedIndices(input.matrix(), given.indices(), parts);
    cursors = new MemorySegment[parts];
    Arrays.setAll(cursors, _ -> NativeMemory.allocate(arena, (long) rows * Long.BYTES));
  }

  SortedRows run() {
    AtomicBoolean faulty = new AtomicBoolean();
    job.forEach(cursors.length, part -> rowIndices.inPass(part, pass -> count(part, pass, faulty)));
    if (faulty.get()) {
      throw input.fault(job);
    }
    SortedRows sorted =
        new SortedRows(
            scan(),
            NativeMemory.allocate(arena, input.matrix().indices().byteSize()),
            NativeMemory.allocate(arena, input.matrix().values().byteSize()));
    job.forEach(cursors.length, part -> rowIndices.inPass(part, pass -> move(part, pass, sorted)));
    return sorted;
  }

  private void count(int part, WatchedIndices.Pass pass, AtomicBoolean faulty) {
    MemorySegment counts = cursors[part].fill((byte) 0);
    int[] block = new int[BLOCK];
    for (long entry = start(part), end = start(part + 1); entry < end; entry += BLOCK) {
      job.checkInterrupt();
      int size = (int) Math.min(BLOCK, end - entry);
      pass.read(entry, size, block);
      if (!WatchedIndices.areBelow(block, size, rows)) {
        faulty.set(true);
        return;
      }
      increment(counts, block, size);
    }
  }

  /** Turns the counts into places, and returns where each row starts. */
  private SparseMatrix.Pointers scan() {
    MemorySegment pointers = NativeMemory.allocate(arena, (rows + 1L) * Long.BYTES);
    long place = 0;
    for (int row = 0; row < rows; row++) {
      if (row % BLOCK == 0) {
        job.checkInterrupt();
      }
      pointers.setAtIndex(JAVA_LONG, row, place);
      for (MemorySegment part : cursors) {
        long count = part.getAtIndex(JAVA_LONG, row);
        part.setAtIndex(JAVA_LONG, row, place);
        place += count;
      }
    }
    pointers.setAtIndex(JAVA_LONG, rows, place);
    return new SparseMatrix.Pointers(pointers);
  }

  private void move(int part, WatchedIndices.Pass pass, SortedRows sorted) {
    SparseMatrix matrix = input.matrix();
    int[] block = new int[BLOCK];
    long[] places = new long[BLOCK];
    Placer indices = new Placer(Integer.BYTES, sorted.indices(), BLOCK);
    Placer values = new Placer(matrix.type().bytes(), sorted.values(), BLOCK);
    for (long entry = start(part), end = start(part + 1); entry < end; entry += BLOCK) {
      job.checkInterrupt();
      int size = (int) Math.min(BLOCK, end - entry);
      pass.read(entry, size, block);
      advance(cursors[part], block, size, places);
      indices.place(matrix.indices(), entry, size, places);
      values.place(matrix.values(), entry, size, places);
    }
  }

  private long start(int part) {
    return input.entries() * part / cursors.length;
  }

  private static void increment(MemorySegment counts, int[] rows, int size) {
    for (int i = 0; i < size; i++) {
      counts.setAtIndex(JAVA_LONG, rows[i], counts.getAtIndex(JAVA_LONG, rows[i]) + 1);
    }
  }

  private static void advance(MemorySegment cursors, int[] rows, int size, long[] places) {
    for (int i = 0; i < size; i++) {
      places[i] = cursors.getAtIndex(JAVA_LONG, rows[i]);
      cursors.setAtIndex(JAVA_LONG, rows[i], places[i] + 1);
    }
  }
}
