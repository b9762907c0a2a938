package io.ghist.format;

import static io.ghist.data.NullMarks.isNull;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import io.ghist.support.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Checks the batches of a map column and makes compressed rows of them. */
final class MapEntries {
  /** The entries from {@code from} up to {@code to} of a batch, after {@code start} others. */
  private record Stretch(MapColumn.Chunk chunk, long from, long to, long start) {}

  private final String source;
  private final MapColumn.Types types;
  private final Arena arena;
  private final Job job;
  private final SparseMatrix.Pointers pointers;
  private final List<Stretch> stretches = new ArrayList<>();
  private final Spans keys = new Spans();
  private final Spans values = new Spans();

  MapEntries(
      String source, MapColumn.Types types, List<MapColumn.Chunk> chunks, Arena arena, Job job) {
    this.source = source;
    this.types = types;
    this.arena = arena;
    this.job = job;
    long rows = 0;
    for (MapColumn.Chunk chunk : chunks) {
      rows += chunk.maps().rows();
    }
    pointers = new SparseMatrix.Pointers(NativeMemory.allocate(arena, (rows + 1) * Long.BYTES));
    pointers.pointers().set(JAVA_LONG_UNALIGNED, 0, 0);
    long row = 0;
    for (MapColumn.Chunk chunk : chunks) {
      job.checkInterrupt();
      addRows(chunk, row);
      row += chunk.maps().rows();
    }
  }

  SparseMatrix matrix() {
    return FeatureNumbering.of(keys, 0, largestKey(), arena, job)
        .matrix(pointers, widenedValues(), source, 0);
  }

  private void addRows(MapColumn.Chunk chunk, long firstRow) {
    HostColumn.Chunk maps = chunk.maps();
    if (maps.rows() == 0) {
      return;
    }
    long limit = Math.min(chunk.keys().rows(), chunk.values().rows());
    long from = maps.values().get(JAVA_INT_UNALIGNED, 0);
    long to = from;
    for (long row = 0; row < maps.rows(); row++) {
      if (row % Windows.ROWS == 0) {
        job.checkInterrupt();
      }
      long end = maps.values().getAtIndex(JAVA_INT_UNALIGNED, row + 1);
      if (to < 0 || end < to || end > limit) {
        throw new GHistException(
            "%s is damaged: %s runs from entry %d to %d of %d"
                .formatted(source, row(firstRow + row), to, end, limit));
      }
      // Arrow lets a null map cover entries, which then belong to no row.
      if (end > to && isNull(maps.validity(), row)) {
        addStretch(chunk, from, to);
        from = end;
      }
      to = end;
      pointers
          .pointers()
          .setAtIndex(JAVA_LONG_UNALIGNED, firstRow + row + 1, keys.size() + to - from);
    }
    addStretch(chunk, from, to);
  }

  private void addStretch(MapColumn.Chunk chunk, long from, long to) {
    if (to > from) {
      stretches.add(new Stretch(chunk, from, to, keys.size()));
      keys.addLasting(new Span(types.key(), chunk.keys().values()).slice(from, to - from));
      values.addLasting(new Span(types.value(), chunk.values().values()).slice(from, to - from));
    }
  }

  private long largestKey() {
    for (Stretch stretch : stretches) {
      forEachNull(
          stretch,
          stretch.chunk.keys(),
          entry -> {
            throw failure("a null key", entry, "every entry needs an index");
          });
    }
    AtomicLong largest = new AtomicLong(-1);
    AtomicLong bits = new AtomicLong();
    keys.forEach(
        job,
        (span, _) -> {
          long highest = -1;
          long any = 0;
          for (int i = 0, size = (int) span.size(); i < size; i++) {
            long key = span.get(i);
            highest = Math.max(highest, key);
            any |= key;
          }
          largest.accumulateAndGet(highest, Math::max);
          bits.accumulateAndGet(any, Math::min);
        });
    if (bits.get() < 0) {
      keys.forEach(this::refuseNegativeKey);
    }
    return largest.get();
  }

  private void refuseNegativeKey(Span span, long start) {
    for (long i = 0; i < span.size(); i++) {
      if (span.get(i) < 0) {
        throw failure(
            "the key " + text(span, i), start + i, "keys run from 0 to " + Long.MAX_VALUE);
      }
    }
  }

  private Span widenedValues() {
    ColumnType type = types.value();
    boolean[] nulls = {false};
    forEachNullValue(_ -> nulls[0] = true);
    if (nulls[0]) {
      return type == ColumnType.FLOAT16 || type == ColumnType.FLOAT32
          ? floatsWithNaN()
          : doublesWithNaN();
    }
    if (type.bytes() >= Integer.BYTES) {
      return new Span(type, values.join(type, arena, job));
    }
    return type == ColumnType.FLOAT16
        ? floatsWithNaN()
        : new Span(ColumnType.INT32, values.minus(0, arena, job));
  }

  private Span floatsWithNaN() {
    boolean half = types.value() == ColumnType.FLOAT16;
    MemorySegment floats =
        values.map(
            bits -> half ? Float.floatToRawIntBits(Float.float16ToFloat((short) bits)) : (int) bits,
            arena,
            job);
    forEachNullValue(entry -> floats.setAtIndex(JAVA_FLOAT_UNALIGNED, entry, Float.NaN));
    return new Span(ColumnType.FLOAT32, floats);
  }

  private Span doublesWithNaN() {
    MemorySegment doubles = NativeMemory.allocate(arena, values.size() * Double.BYTES);
    for (Stretch stretch : stretches) {
      HostColumn.Chunk chunk = stretch.chunk.values();
      Span stored = new Span(types.value(), chunk.values());
      for (long i = stretch.from, entry = stretch.start; i < stretch.to; i++, entry++) {
        if (entry % Windows.ROWS == 0) {
          job.checkInterrupt();
        }
        double value = isNull(chunk.validity(), i) ? Double.NaN : exactDouble(stored, i, entry);
        doubles.setAtIndex(JAVA_DOUBLE_UNALIGNED, entry, value);
      }
    }
    return new Span(ColumnType.FLOAT64, doubles);
  }

  private double exactDouble(Span stored, long i, long entry) {
    long bits = stored.get(i);
    if (stored.type() == ColumnType.FLOAT64) {
      return Double.longBitsToDouble(bits);
    }
    boolean beyondSigned = bits < 0 && stored.type() == ColumnType.UINT64;
    long magnitude = beyondSigned ? bits : Math.abs(bits);
    int zeros = Long.numberOfLeadingZeros(magnitude) + Long.numberOfTrailingZeros(magnitude);
    if (Long.SIZE - zeros > Double.PRECISION) {
      throw failure(
          "the value " + text(stored, i),
          entry,
          "integers with nulls among them are read as float64, which would round it, so drop or fill the null values");
    }
    return beyondSigned ? 2.0 * (bits >>> 1) : (double) bits;
  }

  private void forEachNullValue(LongConsumer action) {
    for (Stretch stretch : stretches) {
      forEachNull(stretch, stretch.chunk.values(), action);
    }
  }

  /** Shows the entries of a stretch that are null in {@code part}, its keys or its values. */
  private void forEachNull(Stretch stretch, HostColumn.Chunk part, LongConsumer action) {
    MemorySegment validity = part.validity();
    for (long i = stretch.from; validity != null && i < stretch.to; i++) {
      if (i % Windows.ROWS == 0) {
        job.checkInterrupt();
      }
      if (i % Long.SIZE == 0
          && i + Long.SIZE <= stretch.to
          && validity.getAtIndex(JAVA_LONG_UNALIGNED, i / Long.SIZE) == -1) {
        i += Long.SIZE - 1;
      } else if (isNull(validity, i)) {
        action.accept(stretch.start + i - stretch.from);
      }
    }
  }

  private static String text(Span span, long i) {
    long bits = span.get(i);
    return span.type() == ColumnType.UINT64 ? Long.toUnsignedString(bits) : Long.toString(bits);
  }

  private GHistException failure(String found, long entry, String advice) {
    long row = pointers.firstRowFrom(entry + 1) - 1;
    return new GHistException(source + " has " + found + " in " + row(row) + "; " + advice);
  }

  private static String row(long row) {
    return "row " + row + " (counting from 0)";
  }
}
