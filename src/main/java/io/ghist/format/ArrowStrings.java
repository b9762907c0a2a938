package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.util.Objects.checkFromIndexSize;

import io.ghist.data.ColumnType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bytes of an array of strings or string views. Many threads may read it. */
final class ArrowStrings {
  /** Takes the rows in order. The bytes are valid during the call, and null for a null. */
  interface Visitor {
    void visit(byte @Nullable [] bytes, int from, int to);
  }

  private static final int BLOCK_ROWS = 1 << 12;
  private static final int WINDOW_BYTES_PER_ROW = 16;
  private static final int VIEW_BYTES = 16;
  private static final int VIEW_INTS = VIEW_BYTES / Integer.BYTES;
  private static final int MAX_INLINE = 12;

  private final @Nullable MemorySegment validity;

  /** The type of the offsets, or null for views. */
  private final @Nullable ColumnType offsets;

  private final MemorySegment slots;
  private final List<MemorySegment> data = new ArrayList<>();

  ArrowStrings(ArrowArray array, SegmentAllocator scratch) {
    validity = array.validity(scratch);
    long rows = array.rows();
    if (array.kind() instanceof ArrowKind.Strings strings) {
      offsets = strings.offsets();
      slots = array.buffer(1, rows == 0 ? 0 : (rows + 1) * offsets.bytes(), scratch);
      data.add(array.buffer(2, rows == 0 ? 0 : new Span(offsets, slots).get(rows), scratch));
    } else {
      offsets = null;
      slots = array.buffer(1, rows * VIEW_BYTES, scratch);
      // A slice of views keeps whole buffers, so only the range of an offset bounds them.
      for (MemorySegment buffer : array.buffers().subList(2, array.buffers().size())) {
        data.add(array.codec().open(buffer, Integer.MAX_VALUE, scratch, array.job()));
      }
    }
  }

  /** Shows {@code count} rows, from a row that is a multiple of 8. */
  void forEach(long from, long count, Visitor visitor) {
    Reader reader = new Reader(visitor, (int) Math.min(count, BLOCK_ROWS));
    for (long done = 0; done < count; done += BLOCK_ROWS) {
      int rows = (int) Math.min(BLOCK_ROWS, count - done);
      BitSet nulls = ArrowArray.nulls(validity, from + done, rows);
      if (offsets == null) {
        reader.views(from + done, rows, nulls);
      } else {
        reader.strings(from + done, rows, nulls);
      }
    }
  }

  /** Copies blocks to the heap, where they are quicker to hash and compare. */
  private final class Reader {
    private final Visitor visitor;
    private final int[] ints;
    private final long[] ends;
    private final byte[] views;
    private byte[] window;

    Reader(Visitor visitor, int rows) {
      this.visitor = visitor;
      ints = new int[offsets == null ? rows * VIEW_INTS : rows + 1];
      ends = new long[offsets == null ? 0 : rows + 1];
      views = new byte[offsets == null ? rows * VIEW_BYTES : 0];
      window = new byte[rows * WINDOW_BYTES_PER_ROW];
    }

    void strings(long first, int rows, BitSet nulls) {
      if (offsets == ColumnType.INT64) {
        MemorySegment.copy(slots, JAVA_LONG_UNALIGNED, first * Long.BYTES, ends, 0, rows + 1);
      } else {
        MemorySegment.copy(slots, JAVA_INT_UNALIGNED, first * Integer.BYTES, ints, 0, rows + 1);
        widen(rows + 1);
      }
      for (int from = 0, to; from < rows; from = to) {
        to = rows;
        while (to > from + 1 && ends[to] - ends[from] > window.length) {
          to = from + (to - from) / 2;
        }
        load(data.getFirst(), ends[from], Math.toIntExact(ends[to] - ends[from]));
        visitWindow(from, to, nulls);
      }
    }

    // The loops over rows are kept apart from segments, whose code takes the JIT long to compile.

    private void widen(int count) {
      for (int i = 0; i < count; i++) {
        ends[i] = ints[i];
      }
    }

    private void visitWindow(int from, int to, BitSet nulls) {
      long start = ends[from];
      for (int i = from; i < to; i++) {
        if (ends[i + 1] < ends[i] || ends[i + 1] > ends[to]) {
          throw new IllegalArgumentException("offsets do not ascend");
        }
        visitor.visit(
            nulls.get(i) ? null : window, (int) (ends[i] - start), (int) (ends[i + 1] - start));
      }
    }

    /** A view is a length, then the text itself or else its prefix, buffer and offset. */
    void views(long first, int rows, BitSet nulls) {
      MemorySegment.copy(slots, JAVA_INT_UNALIGNED, first * VIEW_BYTES, ints, 0, rows * VIEW_INTS);
      MemorySegment.copy(slots, JAVA_BYTE, first * VIEW_BYTES, views, 0, rows * VIEW_BYTES);
      for (int i = 0; i < rows; i++) {
        int length = ints[i * VIEW_INTS];
        if (nulls.get(i)) {
          visitor.visit(null, 0, 0);
        } else if (length >= 0 && length <= MAX_INLINE) {
          int at = i * VIEW_BYTES + Integer.BYTES;
          visitor.visit(views, at, at + length);
        } else {
          load(data.get(ints[i * VIEW_INTS + 2]), ints[i * VIEW_INTS + 3], length);
          visitor.visit(window, 0, length);
        }
      }
    }

    private void load(MemorySegment buffer, long from, int length) {
      checkFromIndexSize(from, length, buffer.byteSize());
      if (length > window.length) {
        window = new byte[length];
      }
      MemorySegment.copy(buffer, JAVA_BYTE, from, window, 0, length);
    }
  }
}
