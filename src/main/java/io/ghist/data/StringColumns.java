package io.ghist.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns Java's strings into a column of codes. */
final class StringColumns {
  private static final int TASK_ROWS = 1 << 16;

  /** A task remembers so many strings, to spare most rows the conversion to UTF-8. */
  private static final int REMEMBERED = 1 << 12;

  private StringColumns() {}

  static HostColumn encode(String name, @Nullable String[] values) {
    TextNumbers texts = new TextNumbers();
    List<List<HostColumn.Chunk>> parts =
        new ArrayList<>(Collections.nCopies(Math.ceilDiv(values.length, TASK_ROWS), List.of()));
    Job.quiet().forEach(parts.size(), at -> parts.set(at, encode(values, at * TASK_ROWS, texts)));
    return texts
        .column(name, parts.stream().flatMap(List::stream).toList())
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "column '%s' has more than %d distinct texts"
                        .formatted(name, Categories.MAX_DISTINCT)));
  }

  private static List<HostColumn.Chunk> encode(
      @Nullable String[] values, int from, TextNumbers texts) {
    int rows = Math.min(TASK_ROWS, values.length - from);
    TextPart part =
        new TextPart(
            rows, (bytes, _) -> MemorySegment.ofArray(new int[(int) (bytes / Integer.BYTES)]));
    @Nullable String[] seen = new String[Math.min(REMEMBERED, Integer.highestOneBit(rows))];
    int[] codes = new int[seen.length];
    for (int row = from; row < from + rows; row++) {
      String value = values[row];
      if (value == null) {
        part.add(TextPart.NULL);
        continue;
      }
      int slot = ((value.hashCode() * 0x9E37_79B9) >>> 16) & (seen.length - 1);
      if (!value.equals(seen[slot])) {
        byte[] text = value.getBytes(UTF_8);
        codes[slot] = texts.intern(text, 0, text.length);
        seen[slot] = value;
      }
      part.add(codes[slot]);
    }
    return part.finish();
  }
}
