package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.ghist.data.ColumnType;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongToIntFunction;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A sequence of numbers in pieces, which a sparse matrix needs in one. */
final class Spans {
  private static final int NUMBERS_PER_TASK = 1 << 18;

  /** Loops over arrays run fast much sooner after the JVM's start than those over segments. */
  private static final int NUMBERS_PER_BLOCK = 1 << 10;

  private record Task(Span span, long start) {}

  private final List<Task> tasks = new ArrayList<>();
  private long size;
  private @Nullable Span lasting;

  /** Holds all numbers so far from its start, or is null. */
  private @Nullable Span room;

  /** Sets room aside for the numbers of {@link #extend}. If it suffices, they need no joining. */
  void expect(ColumnType type, long count, Arena arena) {
    room = new Span(type, NativeMemory.allocate(arena, count * type.bytes()));
  }

  /** Appends places for the caller to fill. */
  Span extend(ColumnType type, int count, Scratch scratch) {
    if (room != null && (room.type() != type || count > room.size() - size)) {
      room = null;
    }
    Span places =
        room != null
            ? room.slice(size, count)
            : new Span(type, scratch.allocate((long) count * type.bytes()));
    add(places);
    return places;
  }

  /** Appends numbers whose memory goes before the table does. */
  void add(Span span) {
    for (long from = 0; from < span.size(); from += NUMBERS_PER_TASK) {
      Span part = span.slice(from, Math.min(NUMBERS_PER_TASK, span.size() - from));
      tasks.add(new Task(part, size));
      size += part.size();
      lasting = null;
    }
  }

  /** Appends numbers that live as long as the table, and so need no copy if they stay alone. */
  void addLasting(Span span) {
    boolean first = size == 0;
    add(span);
    if (first) {
      lasting = span;
    }
  }

  long size() {
    return size;
  }

  /** Shows each piece, and how many numbers come before it, in order. */
  void forEach(ObjLongConsumer<Span> action) {
    for (Task task : tasks) {
      action.accept(task.span, task.start);
    }
  }

  /** As {@link #forEach(ObjLongConsumer)}, in parallel. */
  void forEach(Job job, ObjLongConsumer<Span> action) {
    if (size <= NUMBERS_PER_TASK) {
      forEach(action);
    } else {
      job.forEach(tasks.size(), i -> action.accept(tasks.get(i).span, tasks.get(i).start));
    }
  }

  /** Returns the numbers, which all have the given type, in one piece. */
  MemorySegment join(ColumnType type, Arena arena, Job job) {
    if (lasting != null) {
      return lasting.bytes();
    }
    if (room != null) {
      return room.slice(0, size).bytes();
    }
    MemorySegment joined = NativeMemory.allocate(arena, size * type.bytes());
    forEach(job, (span, start) -> joined.asSlice(start * type.bytes()).copyFrom(span.bytes()));
    return joined;
  }

  /** Returns one int32 for each number, which may take that number's place. */
  MemorySegment map(LongToIntFunction function, Arena arena, Job job) {
    MemorySegment mapped =
        room != null && room.type() == ColumnType.INT32
            ? join(ColumnType.INT32, arena, job)
            : NativeMemory.allocate(arena, size * Integer.BYTES);
    forEach(
        job,
        (span, start) -> {
          long[] numbers = new long[NUMBERS_PER_BLOCK];
          int[] results = new int[NUMBERS_PER_BLOCK];
          for (long done = 0; done < span.size(); done += NUMBERS_PER_BLOCK) {
            int count = (int) Math.min(NUMBERS_PER_BLOCK, span.size() - done);
            span.slice(done, count).copyTo(numbers, results);
            apply(function, numbers, results, count);
            long offset = (start + done) * Integer.BYTES;
            MemorySegment.copy(results, 0, mapped, JAVA_INT_UNALIGNED, offset, count);
          }
        });
    return mapped;
  }

  /** Returns each integer less {@code base}, which the caller knows to fit an int32. */
  MemorySegment minus(long base, Arena arena, Job job) {
    boolean fits = base == 0;
    for (Task task : tasks) {
      fits &= task.span.type().bytes() == Integer.BYTES;
    }
    return fits ? join(ColumnType.INT32, arena, job) : map(each -> (int) (each - base), arena, job);
  }

  private static void apply(LongToIntFunction function, long[] numbers, int[] results, int count) {
    for (int i = 0; i < count; i++) {
      results[i] = function.applyAsInt(numbers[i]);
    }
  }
}
