package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.ghist.data.ColumnType;
import io.ghist.data.NullMarks;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies the short arrays of one column into long ones. Keeping each would cost more than its
 * values do, here and in every pass.
 */
final class ArrayJoiner {
  /** A longer array is worth keeping as it is. */
  private static final int SHORT_ROWS = 1 << 12;

  /** A run has room for as much as came before it, within these limits. */
  private static final int MAX_ROWS = Windows.ROWS;

  private static final int MAX_TEXT_BYTES = 1 << 24;

  private final SegmentAllocator memory;
  private final Consumer<ArrowArray> taker;

  private long rowsSoFar;
  private long textSoFar;
  private @Nullable Run run;

  ArrayJoiner(SegmentAllocator memory, Consumer<ArrowArray> taker) {
    this.memory = memory;
    this.taker = taker;
  }

  /**
   * Takes a copy of an uncompressed array, or passes on what it holds and returns false. A damaged
   * array is not taken, so that reading it words the fault.
   */
  boolean offer(ArrowArray array) {
    int width = width(array.kind());
    long text = width > 0 && isShortAndWhole(array, width) ? textBytes(array) : -1;
    if (text < 0 || text > MAX_TEXT_BYTES) {
      flush();
      return false;
    }
    if (run != null && run.isOutdatedBy(array)) {
      flush();
    }
    rowsSoFar += array.rows();
    textSoFar += text;
    if (run == null || !run.hasRoom(array, text)) {
      passOn();
      run = new Run(array, width, text);
    }
    run.add(array, text);
    return true;
  }

  /** Passes on the rows so far. The next run is small again, since it too may end early. */
  void flush() {
    passOn();
    rowsSoFar = 0;
    textSoFar = 0;
  }

  private void passOn() {
    if (run != null) {
      taker.accept(run.finish());
      run = null;
    }
  }

  /** Returns the size of a value, position or offset, or 0 for a type that is not joined. */
  private static int width(ArrowKind kind) {
    return kind instanceof ArrowKind.Numbers numbers
        ? numbers.type().bytes()
        : kind instanceof ArrowKind.Coded coded
            ? coded.positions().bytes()
            : kind instanceof ArrowKind.Strings strings && strings.offsets() == ColumnType.INT32
                ? Integer.BYTES
                : 0;
  }

  private static boolean isShortAndWhole(ArrowArray array, int width) {
    long slots = array.rows() + (hasText(array) ? 1 : 0);
    return array.rows() > 0
        && array.rows() <= SHORT_ROWS
        && (!array.nullable() || array.buffers().get(0).byteSize() * Byte.SIZE >= array.rows())
        && array.buffers().get(1).byteSize() >= slots * width;
  }

  /** Returns a negative number if the offsets do not fit the text. */
  private static long textBytes(ArrowArray array) {
    if (!hasText(array)) {
      return 0;
    }
    long first = offset(array, 0);
    long last = offset(array, array.rows());
    return first < 0 || last > array.buffers().get(2).byteSize() ? -1 : last - first;
  }

  private static boolean hasText(ArrowArray array) {
    return array.kind() instanceof ArrowKind.Strings;
  }

  private static int offset(ArrowArray array, long row) {
    return array.buffers().get(1).getAtIndex(JAVA_INT_UNALIGNED, row);
  }

  /** One long array while it fills. */
  private final class Run {
    /** Tells the type and the dictionary. Its buffers are long gone. */
    private final ArrowArray model;

    private final int width;
    private final long capacity;
    private final MemorySegment slots;
    private final MemorySegment text;
    private final NullMarks nulls;
    private long rows;
    private long textBytes;

    Run(ArrowArray first, int width, long firstText) {
      model = first;
      this.width = width;
      capacity = Math.min(rowsSoFar, MAX_ROWS);
      slots = memory.allocate((capacity + 1) * width);
      long usual = textSoFar / rowsSoFar + 1;
      text =
          hasText(first)
              ? memory.allocate(Math.clamp(usual * capacity, firstText, MAX_TEXT_BYTES))
              : MemorySegment.NULL;
      nulls = new NullMarks(capacity, memory);
    }

    @SuppressWarnings("ReferenceEquality") // An unchanged dictionary keeps its list.
    boolean isOutdatedBy(ArrowArray array) {
      return array.dictionary() != model.dictionary();
    }

    boolean hasRoom(ArrowArray array, long moreText) {
      return rows + array.rows() <= capacity && textBytes + moreText <= text.byteSize();
    }

    void add(ArrowArray array, long moreText) {
      int count = (int) array.rows();
      MemorySegment validity = array.buffers().get(0);
      for (int row = 0; array.nullable() && row < count; row += Byte.SIZE) {
        int clear =
            ~validity.get(JAVA_BYTE, row / Byte.SIZE) & (1 << Math.min(Byte.SIZE, count - row)) - 1;
        if (clear != 0) {
          nulls.markAll(rows + row, clear);
        }
      }
      if (hasText(array)) {
        int first = offset(array, 0);
        for (int row = 0; row <= count; row++) {
          slots.setAtIndex(
              JAVA_INT_UNALIGNED, rows + row, offset(array, row) - first + (int) textBytes);
        }
        MemorySegment.copy(array.buffers().get(2), first, text, textBytes, moreText);
      } else {
        MemorySegment.copy(array.buffers().get(1), 0, slots, rows * width, (long) count * width);
      }
      rows += count;
      textBytes += moreText;
    }

    ArrowArray finish() {
      MemorySegment validity = nulls.chunk(slots).validity();
      List<MemorySegment> buffers =
          List.of(validity == null ? MemorySegment.NULL : validity, slots, text)
              .subList(0, model.kind().buffers());
      return new ArrowArray(
          model.kind(),
          rows,
          validity != null,
          buffers,
          BufferCodec.NONE,
          List.of(),
          model.dictionary(),
          model.job());
    }
  }
}
