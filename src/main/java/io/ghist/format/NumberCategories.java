package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.data.Categories;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.TextPart;
import io.ghist.support.Job;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Turns numbers into categories, as a dictionary of numbers that Parquet stores unpacked. */
final class NumberCategories {
  private record Found(long bits, double value, byte[] text) {}

  private NumberCategories() {}

  /** Numbers the texts by ascending value. Returns nothing if there are too many. */
  static Optional<HostColumn> of(HostColumn column, boolean ordered, Job job) {
    Map<Long, Found> distinct = new HashMap<>();
    List<TextPart> parts = new ArrayList<>();
    long row = 0;
    for (HostColumn.Chunk chunk : column.chunks()) {
      job.checkInterrupt();
      Span values = new Span(column.type(), chunk.values());
      TextPart part = new TextPart(Math.toIntExact(chunk.rows()));
      parts.add(part);
      for (long i = 0; i < chunk.rows(); i++, row++) {
        double value = column.getDouble(row);
        if (Double.isNaN(value)) {
          part.add(TextPart.NULL);
          continue;
        }
        long bits = values.get(i);
        Found found = distinct.get(bits);
        if (found == null) {
          String text = Objects.requireNonNull(Categories.textOf(column, row));
          found = new Found(bits, value, text.getBytes(UTF_8));
          distinct.put(bits, found);
        }
        part.add(part.intern(found.text, 0, found.text.length));
      }
      if (distinct.size() > Categories.MAX_DISTINCT) {
        return Optional.empty();
      }
    }
    // Integers that round to one double still differ in their bits.
    long flip = column.type() == ColumnType.UINT64 ? Long.MIN_VALUE : 0;
    TextPart order = new TextPart(0);
    distinct.values().stream()
        .sorted(Comparator.comparingDouble(Found::value).thenComparingLong(it -> it.bits ^ flip))
        .forEach(found -> order.intern(found.text, 0, found.text.length));
    parts.addFirst(order);
    return TextPart.join(column.name(), parts, ordered, job);
  }
}
