package io.ghist.compute;

import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ghist.data.SparseMatrix;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A parallel, stable sort of triples by row. One pass deals them into buckets of neighbouring rows,
 * and each bucket is then sorted within the cache. Triples that are in order stay where they are.
 */
final class TripleSort {
  private static final int BLOCK = 1 << 12;
  private static final int PART_ENTRIES = 1 << 16;
  private static final int BUCKET_ENTRIES = 1 << 15;

  /** Dealing into more buckets than this misses the cache for every entry. */
  private static final int MAX_BUCKETS = 1 << 9;

  private final SparseFeatures input;
  private final SparseMatrix matrix;
  private final Arena arena;
  private final Job job;
  private final int rows;
  private final MemorySegment given;
  private final int parts;
  private final MemorySegment pointers;

  /** A bucket has 2^shift rows, so few that 16 bits tell them apart. */
  private final int shift;

  TripleSort(SparseFeatures input, SparseMatrix.Indices given, Arena arena, Job job) {
    this.input = input;
    this.arena = arena;
    this.job = job;
    this.given = given.indices();
    matrix = input.matrix();
    rows = Math.toIntExact(given.count());
    parts = Math.clamp(input.entries() / PART_ENTRIES, 1, job.threads());
    pointers = NativeMemory.allocate(arena, (rows + 1L) * Long.BYTES);
    int buckets = Math.clamp(input.entries() / BUCKET_ENTRIES, 1, MAX_BUCKETS);
    shift = Math.min(Short.SIZE, Integer.SIZE - Integer.numberOfLeadingZeros(rows / buckets));
  }

  SortedRows run() {
    pointers.setAtIndex(JAVA_LONG, rows, input.entries());
    if (pointIfOrdered()) {
      return new SortedRows(new SparseMatrix.Pointers(pointers), matrix.indices(), matrix.values());
    }
    SortedRows sorted =
        new SortedRows(
            new SparseMatrix.Pointers(pointers),
            NativeMemory.allocate(arena, matrix.indices().byteSize()),
            NativeMemory.allocate(arena, matrix.values().byteSize()));
    try (Arena temporary = job.memory().newArena()) {
      MemorySegment lowRows = NativeMemory.allocate(temporary, input.entries() * Short.BYTES);
      long[] starts = deal(sorted, lowRows);
      AtomicInteger next = new AtomicInteger();
      job.forEach(
          parts,
          _ -> {
            BucketSort sort = new BucketSort(sorted, lowRows, temporary);
            for (int at; (at = next.getAndIncrement()) < starts.length - 1; ) {
              sort.run(at << shift, starts[at], starts[at + 1]);
            }
          });
    }
    return sorted;
  }

  /** Fills the pointers, unless the rows descend somewhere or are out of range. */
  private boolean pointIfOrdered() {
    // Read once, so that neighbouring parts agree on the row between them whatever happens to it.
    int[] bounds = new int[parts + 1];
    Arrays.setAll(
        bounds,
        part -> start(part) == 0 ? 0 : given.getAtIndex(JAVA_INT_UNALIGNED, start(part) - 1));
    for (int part = 0; part < parts; part++) {
      if (bounds[part] > bounds[part + 1] || bounds[part + 1] >= rows) {
        return false;
      }
    }
    AtomicBoolean ordered = new AtomicBoolean(true);
    job.forEach(parts, part -> point(part, bounds[part], bounds[part + 1], ordered));
    pointers.setAtIndex(JAVA_LONG, 0, 0);
    for (int row = bounds[parts] + 1; ordered.get() && row < rows; row++) {
      if (row % BLOCK == 0) {
        job.checkInterrupt();
      }
      pointers.setAtIndex(JAVA_LONG, row, input.entries());
    }
    return ordered.get();
  }

  /** Fills the pointers of the rows after {@code before}, up to and with {@code last}. */
  private void point(int part, int before, int last, AtomicBoolean ordered) {
    int[] block = new int[BLOCK];
    int row = before;
    for (long entry = start(part), end = start(part + 1);
        entry < end && ordered.get();
        entry += BLOCK) {
      job.checkInterrupt();
      int size = (int) Math.min(BLOCK, end - entry);
      MemorySegment.copy(given, JAVA_INT_UNALIGNED, entry * Integer.BYTES, block, 0, size);
      for (int i = 0; i < size; i++) {
        if (block[i] < row || block[i] > last) {
          ordered.set(false);
          return;
        }
        while (row < block[i]) {
          pointers.setAtIndex(JAVA_LONG, ++row, entry + i);
        }
      }
    }
    if (row != last) {
      ordered.set(false);
    }
  }

  /** Moves the entries to their buckets, and returns where each starts and the last ends. */
  private long[] deal(SortedRows sorted, MemorySegment lowRows) {
    WatchedIndices watched = new WatchedIndices(matrix, given, parts);
    int buckets = Math.ceilDiv(rows, 1 << shift);
    long[][] cursors = new long[parts][buckets];
    AtomicBoolean faulty = new AtomicBoolean();
    job.forEach(
        parts, part -> watched.inPass(part, pass -> count(part, pass, cursors[part], faulty)));
    if (faulty.get()) {
      throw input.fault(job);
    }
    long[] starts = new long[buckets + 1];
    for (int bucket = 0; bucket < buckets; bucket++) {
      long place = starts[bucket];
      for (long[] part : cursors) {
        long count = part[bucket];
        part[bucket] = place;
        place += count;
      }
      starts[bucket + 1] = place;
    }
    job.forEach(
        parts,
        part -> watched.inPass(part, pass -> move(part, pass, cursors[part], sorted, lowRows)));
    return starts;
  }

  private void count(int part, WatchedIndices.Pass pass, long[] counts, AtomicBoolean faulty) {
    int[] block = new int[BLOCK];
    for (long entry = start(part), end = start(part + 1); entry < end; entry += BLOCK) {
      job.checkInterrupt();
      int size = (int) Math.min(BLOCK, end - entry);
      pass.read(entry, size, block);
      if (!WatchedIndices.areBelow(block, size, rows)) {
        faulty.set(true);
        return;
      }
      for (int i = 0; i < size; i++) {
        counts[block[i] >> shift]++;
      }
    }
  }

  private void move(
      int part,
      WatchedIndices.Pass pass,
      long[] cursors,
      SortedRows sorted,
      MemorySegment lowRows) {
    int[] block = new int[BLOCK];
    long[] places = new long[BLOCK];
    Placer indices = new Placer(Integer.BYTES, sorted.indices(), BLOCK);
    Placer values = new Placer(matrix.type().bytes(), sorted.values(), BLOCK);
    for (long entry = start(part), end = start(part + 1); entry < end; entry += BLOCK) {
      job.checkInterrupt();
      int size = (int) Math.min(BLOCK, end - entry);
      pass.read(entry, size, block);
      advance(cursors, block, size, places, lowRows);
      indices.place(matrix.indices(), entry, size, places);
      values.place(matrix.values(), entry, size, places);
    }
  }

  private void advance(
      long[] cursors, int[] block, int size, long[] places, MemorySegment lowRows) {
    for (int i = 0; i < size; i++) {
      places[i] = cursors[block[i] >> shift]++;
      lowRows.setAtIndex(JAVA_CHAR, places[i], (char) (block[i] & ((1 << shift) - 1)));
    }
  }

  private long start(int part) {
    return input.entries() * part / parts;
  }

  /** One thread's counting sort of a bucket after another, through a spare copy. */
  private final class BucketSort {
    private final SortedRows sorted;
    private final MemorySegment lowRows;
    private final Arena temporary;
    private final int valueBytes = matrix.type().bytes();
    private final long[] cursors = new long[1 << shift];
    private final char[] block = new char[BLOCK];
    private final long[] places = new long[BLOCK];
    private MemorySegment spare = MemorySegment.NULL;

    BucketSort(SortedRows sorted, MemorySegment lowRows, Arena temporary) {
      this.sorted = sorted;
      this.lowRows = lowRows;
      this.temporary = temporary;
    }

    void run(int firstRow, long from, long to) {
      job.checkInterrupt();
      point(firstRow, from, to);
      long count = to - from;
      long bytes = count * (Integer.BYTES + valueBytes);
      if (bytes > spare.byteSize()) {
        spare = NativeMemory.allocate(temporary, bytes + bytes / 8);
      }
      MemorySegment spareValues = spare.asSlice(count * Integer.BYTES);
      Placer indices = new Placer(Integer.BYTES, spare, BLOCK);
      Placer values = new Placer(valueBytes, spareValues, BLOCK);
      for (long entry = from; entry < to; entry += BLOCK) {
        int size = read(entry, to);
        for (int i = 0; i < size; i++) {
          places[i] = cursors[block[i]]++;
        }
        indices.place(sorted.indices(), entry, size, places);
        values.place(sorted.values(), entry, size, places);
      }
      MemorySegment.copy(spare, 0, sorted.indices(), from * Integer.BYTES, count * Integer.BYTES);
      MemorySegment.copy(spareValues, 0, sorted.values(), from * valueBytes, count * valueBytes);
    }

    /** Writes the pointers of a bucket's rows, and sets each cursor to its row's start in it. */
    private void point(int firstRow, long from, long to) {
      Arrays.fill(cursors, 0);
      for (long entry = from; entry < to; entry += BLOCK) {
        for (int i = 0, size = read(entry, to); i < size; i++) {
          cursors[block[i]]++;
        }
      }
      long place = 0;
      for (int row = 0; row < Math.min(cursors.length, rows - firstRow); row++) {
        pointers.setAtIndex(JAVA_LONG, firstRow + row, from + place);
        long count = cursors[row];
        cursors[row] = place;
        place += count;
      }
    }

    private int read(long entry, long end) {
      job.checkInterrupt();
      int size = (int) Math.min(BLOCK, end - entry);
      MemorySegment.copy(lowRows, JAVA_CHAR, entry * Short.BYTES, block, 0, size);
      return size;
    }
  }
}
