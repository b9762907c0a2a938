package io.ghist.format;

import static io.ghist.data.NullMarks.isNull;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.ghist.data.HostColumn.Chunk;
import io.ghist.data.NullMarks;
import io.ghist.data.Unit;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/** Decodes the maps of one row group. */
final class ParquetMaps {
  /** The keys or the values, whose slots move down in place. */
  private record Side(Chunk slots, int size, NullMarks nulls) {
    Side(Chunk slots, ParquetNumbers numbers, SegmentAllocator memory) {
      this(slots, numbers.type().bytes(), new NullMarks(slots.rows(), memory));
    }

    void move(long from, long to) {
      ArrowNumbers.move(slots.values(), from, slots.values(), to, size);
      if (isNull(slots.validity(), from)) {
        nulls.mark(to);
      }
    }
  }

  private ParquetMaps() {}

  static MapColumn.Chunk read(
      ParquetPart.Group group, ParquetField.Maps shape, SegmentAllocator memory, Job job) {
    ParquetRows keyRows =
        group.decode(
            shape.keys().leaf(), pages -> new ParquetRows(pages, shape.keys(), Unit.NONE, memory));
    MemorySegment starts = keyRows.starts();
    Chunk values =
        group.decode(
            shape.values().leaf(),
            pages -> {
              ParquetRows found = new ParquetRows(pages, shape.values(), Unit.NONE, memory);
              ParquetPages.check(found.starts().mismatch(starts) < 0, "keys lack values");
              return found.slots();
            });
    Chunk maps = new Chunk(group.rows(), starts, null);
    Chunk keys = keyRows.slots();
    return keys.validity() == null
        ? new MapColumn.Chunk(maps, keys, values)
        : closeGaps(
            maps,
            new Side(keys, shape.keys(), memory),
            new Side(values, shape.values(), memory),
            job);
  }

  /** A map without entries still has a slot, with a null key. */
  private static MapColumn.Chunk closeGaps(Chunk maps, Side keys, Side values, Job job) {
    MemorySegment starts = maps.values();
    int kept = 0;
    int from = 0;
    for (long row = 0; row < maps.rows(); row++) {
      job.checkInterrupt();
      int to = starts.getAtIndex(JAVA_INT_UNALIGNED, row + 1);
      for (int slot = isNull(keys.slots.validity(), from) ? to : from; slot < to; slot++, kept++) {
        keys.move(slot, kept);
        values.move(slot, kept);
      }
      starts.setAtIndex(JAVA_INT_UNALIGNED, row + 1, kept);
      from = to;
    }
    return new MapColumn.Chunk(
        maps, keys.nulls.chunk(keys.slots.values()), values.nulls.chunk(values.slots.values()));
  }
}
