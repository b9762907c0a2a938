package io.ghist.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.ghist.support.Internal;
import io.ghist.support.NativeMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A view of a column in host memory, in one piece or as the chunks of many batches. */
public final class HostColumn implements Column {
  /**
   * Consecutive rows of a column, laid out as in Arrow.
   *
   * @param rows the number of values
   * @param values the values, with anything in the place of a null
   * @param validity one bit per row, lowest first and clear for a null; null if there are no nulls
   */
  public record Chunk(long rows, MemorySegment values, @Nullable MemorySegment validity) {}

  /** The most bits that one unaligned 8-byte read yields wherever they start. */
  private static final int BITS_PER_READ = 56;

  private final String name;
  private final ColumnType type;
  private final Chunk[] chunks;
  private final long[] starts;
  private final boolean nullable;
  private final Meaning meaning;

  /** Wraps the chunks without copying them. */
  public HostColumn(String name, ColumnType type, List<Chunk> chunks) {
    this(name, type, Unit.NONE, chunks);
  }

  private HostColumn(String name, ColumnType type, Meaning meaning, List<Chunk> chunks) {
    this.meaning = meaning;
    this.name = Objects.requireNonNull(name);
    this.type = type;
    List<Chunk> filled = new ArrayList<>(chunks);
    filled.removeIf(chunk -> chunk.rows == 0);
    this.chunks = filled.toArray(new Chunk[0]);
    starts = new long[this.chunks.length + 1];
    boolean anyValidity = false;
    for (int i = 0; i < this.chunks.length; i++) {
      Chunk chunk = this.chunks[i];
      if (chunk.rows < 0
          || chunk.values.byteSize() / type.bytes() < chunk.rows
          || (chunk.validity != null && chunk.validity.byteSize() < Math.ceilDiv(chunk.rows, 8))) {
        throw new IllegalArgumentException(
            "column '" + name + "' has a buffer too short for " + chunk.rows + " rows");
      }
      starts[i + 1] = starts[i] + chunk.rows;
      anyValidity |= chunk.validity != null;
    }
    nullable = anyValidity;
  }

  /** Wraps memory that holds values only, without copying it. */
  public static HostColumn wrap(String name, ColumnType type, MemorySegment values) {
    return new HostColumn(
        name, type, List.of(new Chunk(values.byteSize() / type.bytes(), values, null)));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public ColumnType type() {
    return type;
  }

  @Override
  public long rows() {
    return starts[chunks.length];
  }

  @Override
  public Meaning meaning() {
    return meaning;
  }

  /** Returns the same integers as booleans, times or the numbers of texts. */
  public HostColumn meaning(Meaning other) {
    if (other != Unit.NONE && type.valueType() != ValueType.INT64) {
      throw new IllegalArgumentException(
          "column '"
              + name
              + "' is "
              + type
              + ", but units and categories need integers that fit int64");
    }
    return other instanceof Unit unit && unit.equals(meaning)
        ? this
        : new HostColumn(name, type, other, chunks());
  }

  /** Returns the memory behind the column. */
  public List<Chunk> chunks() {
    return Collections.unmodifiableList(Arrays.asList(chunks));
  }

  boolean isConfined() {
    for (Chunk chunk : chunks) {
      if (NativeMemory.isConfined(chunk.values)
          || (chunk.validity != null && NativeMemory.isConfined(chunk.validity))) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether any chunk has a validity bitmap. */
  public boolean mayHaveNulls() {
    return nullable;
  }

  /** Returns the same column without the bitmaps that mark no null, which is quicker to read. */
  @Internal
  public HostColumn withoutIdleBitmaps() {
    if (!nullable) {
      return this;
    }
    List<Chunk> kept = new ArrayList<>(chunks.length);
    for (Chunk chunk : chunks) {
      kept.add(hasNull(chunk) ? chunk : new Chunk(chunk.rows, chunk.values, null));
    }
    return new HostColumn(name, type, meaning, kept);
  }

  /** Returns one value as the nearest double, or NaN for a null. */
  public double getDouble(long row) {
    int at = chunkOf(Objects.checkIndex(row, rows()));
    return getDouble(chunks[at], row - starts[at]);
  }

  /** Returns one value as text: a number, a boolean, a time in ISO 8601 or a category; or null. */
  public @Nullable String getText(long row) {
    int at = chunkOf(Objects.checkIndex(row, rows()));
    Chunk chunk = chunks[at];
    double value = getDouble(chunk, row - starts[at]);
    if (Double.isNaN(value)) {
      return null;
    }
    if (type.valueType().isFloat()) {
      return type == ColumnType.FLOAT64 ? Double.toString(value) : Float.toString((float) value);
    }
    long whole =
        type.bytes() == Long.BYTES
            ? chunk.values.getAtIndex(JAVA_LONG_UNALIGNED, row - starts[at])
            : (long) value;
    return switch (meaning) {
      case Categories categories -> categories.texts().get(Math.toIntExact(whole));
      case Unit unit ->
          type == ColumnType.UINT64 ? Long.toUnsignedString(whole) : unit.format(whole);
    };
  }

  /** Reads {@code count} values from {@code row} on, as {@link #getDouble} does. */
  public void readDoubles(long row, int count, double[] target) {
    forEachPiece(
        row,
        count,
        (chunk, from, length, done) -> {
          for (int i = 0; i < length; i++) {
            target[(int) done + i] = getDouble(chunk, from + i);
          }
        });
  }

  /** Copies the stored bytes of {@code count} rows to the start of {@code target}. */
  @Internal
  public void copyValues(long row, long count, MemorySegment target) {
    int size = type.bytes();
    forEachPiece(
        row,
        count,
        (chunk, from, length, done) ->
            MemorySegment.copy(chunk.values, from * size, target, done * size, length * size));
  }

  /** Returns the stored bytes of {@code count} rows, in their pieces and without a copy. */
  @Internal
  public List<MemorySegment> values(long row, long count) {
    List<MemorySegment> pieces = new ArrayList<>();
    forEachPiece(
        row,
        count,
        (chunk, from, length, _) ->
            pieces.add(chunk.values.asSlice(from * type.bytes(), length * type.bytes())));
    return pieces;
  }

  /** Writes one bit per row to {@code words}, clear for a null and set past the last row. */
  @Internal
  public void copyValidity(long row, long count, long[] words) {
    Arrays.fill(words, 0, (int) Math.ceilDiv(count, 64), -1L);
    forEachPiece(
        row,
        count,
        (chunk, from, length, done) -> {
          MemorySegment validity = chunk.validity;
          for (long i = 0; validity != null && i < length; i += BITS_PER_READ) {
            long nulls =
                ~bitsAt(validity, from + i) & ((1L << Math.min(BITS_PER_READ, length - i)) - 1);
            int word = (int) ((done + i) >>> 6);
            int bit = (int) ((done + i) & 63);
            words[word] &= ~(nulls << bit);
            long spill = nulls >>> 1 >>> (63 - bit);
            if (spill != 0) {
              words[word + 1] &= ~spill;
            }
          }
        });
  }

  /** Sees a row and its whole number. */
  interface Visitor {
    void visit(long row, long value);
  }

  /** Visits the rows that are not null, in a column of whole numbers below 2^53. */
  void forEachPresent(Visitor visitor) {
    for (int at = 0; at < chunks.length; at++) {
      for (long i = 0; i < chunks[at].rows; i++) {
        double value = getDouble(chunks[at], i);
        if (!Double.isNaN(value)) {
          visitor.visit(starts[at] + i, (long) value);
        }
      }
    }
  }

  /** Takes the rows {@code from} to {@code from + length} of a chunk, after {@code done} others. */
  private interface PieceReader {
    void read(Chunk chunk, long from, long length, long done);
  }

  private void forEachPiece(long row, long count, PieceReader reader) {
    Objects.checkFromIndexSize(row, count, rows());
    long done = 0;
    for (int at = chunkOf(row); done < count; at++) {
      long from = row + done - starts[at];
      long length = Math.min(count - done, chunks[at].rows - from);
      reader.read(chunks[at], from, length, done);
      done += length;
    }
  }

  private int chunkOf(long row) {
    int found = Arrays.binarySearch(starts, row);
    return found >= 0 ? found : -found - 2;
  }

  private static boolean hasNull(Chunk chunk) {
    MemorySegment validity = chunk.validity;
    if (validity == null) {
      return false;
    }
    long words = chunk.rows / 64;
    // All bytes are alike if each equals the next, which is quick to tell even before the JIT runs.
    if (words > 0
        && (validity.get(JAVA_BYTE, 0) != -1
            || MemorySegment.mismatch(validity, 0, 8 * words - 1, validity, 1, 8 * words) >= 0)) {
      return true;
    }
    return (~bitsAt(validity, words * 64) & ((1L << (chunk.rows % 64)) - 1)) != 0;
  }

  private static long bitsAt(MemorySegment bitmap, long bit) {
    long at = bit >>> 3;
    long word = 0;
    if (at + 8 <= bitmap.byteSize()) {
      word = bitmap.get(JAVA_LONG_UNALIGNED, at);
    } else {
      for (long i = bitmap.byteSize() - 1; i >= at; i--) {
        word = word << 8 | (bitmap.get(JAVA_BYTE, i) & 0xFF);
      }
    }
    return word >>> (bit & 7);
  }

  private double getDouble(Chunk chunk, long i) {
    if (chunk.validity != null && (bitsAt(chunk.validity, i) & 1) == 0) {
      return Double.NaN;
    }
    MemorySegment values = chunk.values;
    return switch (type) {
      case INT8 -> values.get(JAVA_BYTE, i);
      case INT16 -> values.getAtIndex(JAVA_SHORT_UNALIGNED, i);
      case INT32 -> values.getAtIndex(JAVA_INT_UNALIGNED, i);
      case INT64 -> (double) values.getAtIndex(JAVA_LONG_UNALIGNED, i);
      case UINT8 -> values.get(JAVA_BYTE, i) & 0xFF;
      case UINT16 -> values.getAtIndex(JAVA_SHORT_UNALIGNED, i) & 0xFFFF;
      case UINT32 -> (double) Integer.toUnsignedLong(values.getAtIndex(JAVA_INT_UNALIGNED, i));
      case UINT64 -> {
        long bits = values.getAtIndex(JAVA_LONG_UNALIGNED, i);
        yield bits >= 0 ? (double) bits : 2.0 * (bits >>> 1 | (bits & 1));
      }
      case FLOAT16 -> Float.float16ToFloat(values.getAtIndex(JAVA_SHORT_UNALIGNED, i));
      case FLOAT32 -> values.getAtIndex(JAVA_FLOAT_UNALIGNED, i);
      case FLOAT64 -> values.getAtIndex(JAVA_DOUBLE_UNALIGNED, i);
    };
  }
}
