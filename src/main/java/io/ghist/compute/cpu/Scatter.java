package io.ghist.compute.cpu;

import io.ghist.compute.Placer;
import io.ghist.compute.WatchedIndices;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A parallel, stable counting sort of entries into buckets, which turns rows into columns. Each
 * part of the entries has its own place in each bucket, so parts never meet, and following a part
 * again finds where each of its entries went.
 */
final class Scatter {
  /** The entries that a loop takes at a time. */
  static final int BLOCK = 1 << 12;

  /** A part has up to three int64 per bucket: its places, its cursors, and a {@link RowCheck}'s. */
  private static final long BYTES_PER_BUCKET = 3 * Long.BYTES;

  private static final int PARTS_OF_MEMORY = 8;

  private final WatchedIndices buckets;
  private final long[] partStarts;
  private final Job job;

  /** Each part's first place in each bucket. */
  private final long[][] places;

  private final long[] bucketStarts;

  /**
   * Takes each entry's bucket, and for each part how many it has in each bucket.
   *
   * @param partStarts each part's first entry, then the end
   */
  Scatter(WatchedIndices buckets, long[] partStarts, long[][] counts, Job job) {
    this.buckets = buckets;
    this.partStarts = partStarts;
    this.job = job;
    places = counts;
    bucketStarts = new long[counts[0].length + 1];
    long place = 0;
    for (int bucket = 0; bucket < counts[0].length; bucket++) {
      for (long[] part : counts) {
        long count = part[bucket];
        part[bucket] = place;
        place += count;
      }
      bucketStarts[bucket + 1] = place;
    }
  }

  /** Returns so few parts that their counters take less room than the entries and the limit. */
  static int partsFor(long entries, long buckets, Job job) {
    long parts = Math.clamp(entries / (4 * buckets + 4L * BLOCK), 1, job.threads());
    long partBytes = BYTES_PER_BUCKET * (buckets + 1);
    return Math.clamp(
        job.memory().share(parts * partBytes, PARTS_OF_MEMORY) / partBytes, 1, job.threads());
  }

  /** Counts a block of buckets, and returns whether all of them lie below {@code limit}. */
  static boolean count(int[] buckets, int size, int limit, long[] counts) {
    boolean inRange = WatchedIndices.areBelow(buckets, size, limit);
    for (int i = 0; inRange && i < size; i++) {
      counts[buckets[i]]++;
    }
    return inRange;
  }

  /** Returns where each bucket starts, then the end. */
  long[] bucketStarts() {
    return bucketStarts;
  }

  int parts() {
    return places.length;
  }

  /** Returns the place of a part's first entry in a bucket. */
  long start(int part, int bucket) {
    return places[part][bucket];
  }

  /** Returns the place after a part's last entry in a bucket. */
  long end(int part, int bucket) {
    return part + 1 < places.length ? start(part + 1, bucket) : bucketStarts[bucket + 1];
  }

  /** Returns the place of a part's next entry in each bucket, for the caller to advance. */
  long[] cursors(int part) {
    return places[part].clone();
  }

  /** Writes the place of each of some entries, and advances the cursors. */
  static void advance(long[] cursors, int[] buckets, int count, long[] places) {
    for (int i = 0; i < count; i++) {
      places[i] = cursors[buckets[i]]++;
    }
  }

  /** Writes the items of {@code count} entries from {@code entry} on to the start of a block. */
  interface Items {
    void read(long entry, int count, MemorySegment block);
  }

  /** Returns an array's items of 4 or 8 bytes in the order of the buckets. */
  MemorySegment move(MemorySegment source, int size, Arena arena) {
    return move(
        (entry, count, block) ->
            MemorySegment.copy(source, entry * size, block, 0, (long) count * size),
        size,
        arena);
  }

  /** Returns one item of 4 or 8 bytes per entry, in the order of the buckets. */
  MemorySegment move(Items items, int size, Arena arena) {
    MemorySegment target = NativeMemory.allocate(arena, partStarts[places.length] * size);
    job.forEach(
        places.length,
        part ->
            buckets.inPass(part, pass -> move(part, pass, items, new Placer(size, target, BLOCK))));
    return target;
  }

  private void move(int part, WatchedIndices.Pass pass, Items items, Placer placer) {
    long[] cursors = cursors(part);
    int[] to = new int[BLOCK];
    long[] at = new long[BLOCK];
    for (long entry = partStarts[part]; entry < partStarts[part + 1]; entry += BLOCK) {
      job.checkInterrupt();
      int count = (int) Math.min(BLOCK, partStarts[part + 1] - entry);
      pass.read(entry, count, to);
      advance(cursors, to, count, at);
      items.read(entry, count, placer.block());
      placer.place(count, at);
    }
  }
}
