package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.data.Categories;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.TextNumbers;
import io.ghist.data.TextPart;
import io.ghist.support.Job;
import java.lang.foreign.SegmentAllocator;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Turns numbers into categories, as a dictionary of numbers that Parquet stores unpacked. */
final class NumberCategories {
  private record Found(long bits, double value, byte[] text, int code) {}

  private NumberCategories() {}

  /** Numbers the texts by ascending value. Returns nothing if there are too many. */
  static Optional<HostColumn> of(
      HostColumn column, boolean ordered, SegmentAllocator memory, Job job) {
    Map<Long, Found> distinct = new HashMap<>();
    TextNumbers texts = new TextNumbers();
    TextPart part = new TextPart(column.rows(), memory);
    long row = 0;
    for (HostColumn.Chunk chunk : column.chunks()) {
      Span values = new Span(column.type(), chunk.values());
      for (long i = 0; i < chunk.rows() && !texts.isOverfull(); i++, row++) {
        job.checkInterrupt();
        double value = column.getDouble(row);
        if (Double.isNaN(value)) {
          part.add(TextPart.NULL);
          continue;
        }
        long bits = values.get(i);
        Found found = distinct.get(bits);
        if (found == null) {
          byte[] text = Objects.requireNonNull(Categories.textOf(column, row)).getBytes(UTF_8);
          found = new Found(bits, value, text, texts.intern(text, 0, text.length));
          distinct.put(bits, found);
        }
        part.add(found.code);
      }
    }
    // Integers that round to one double still differ in their bits.
    long flip = column.type() == ColumnType.UINT64 ? Long.MIN_VALUE : 0;
    // The two zeros share a text.
    Set<Integer> seen = new HashSet<>();
    List<byte[]> order =
        distinct.values().stream()
            .sorted(
                Comparator.comparingDouble(Found::value).thenComparingLong(it -> it.bits ^ flip))
            .filter(found -> seen.add(found.code))
            .map(Found::text)
            .toList();
    return texts.columnInOrder(column.name(), part.finish(), order, ordered, job);
  }
}
