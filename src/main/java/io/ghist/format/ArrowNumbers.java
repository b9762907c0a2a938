package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.ghist.data.HostColumn.Chunk;
import io.ghist.data.NullMarks;
import io.ghist.format.ArrowKind.Scalar;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns Arrow arrays into chunks of numbers, without a copy where they are stored that way.
 *
 * @param memory holds the results
 * @param scratch holds what is needed only on the way
 */
record ArrowNumbers(SegmentAllocator memory, SegmentAllocator scratch, Job job) {
  /** The powers of ten that a double holds exactly. */
  private static final double[] POWERS = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22
  };

  /** Few enough lists that they stay in the cache while each column takes its element. */
  private static final int TRANSPOSED_ROWS = 256;

  /** Returns the type of the columns that scalars or lists become. */
  static Scalar element(ArrowKind kind) {
    return (Scalar)
        (kind.decoded() instanceof ArrowKind.Lists lists ? lists.element() : kind).decoded();
  }

  /** Returns one chunk, or one per element of a list. Nulls take the shape of {@code column}. */
  List<Chunk> read(ArrowArray array, ArrowKind column) {
    int bytes = element(column).type().bytes();
    if (array.kind() instanceof ArrowKind.Numbers) {
      return List.of(array.chunk(bytes, memory));
    }
    return switch (array.kind()) {
      case ArrowKind.Booleans _ -> List.of(booleans(array));
      case ArrowKind.Decimals decimals -> List.of(decimals(array, decimals));
      case ArrowKind.Nulls _ ->
          Collections.nCopies(
              column.decoded() instanceof ArrowKind.Lists lists ? lists.size() : 1,
              nulls(array.rows(), bytes));
      case ArrowKind.Runs runs -> {
        ArrowPositions positions = ArrowPositions.inRuns(array, runs.ends().type(), scratch);
        yield passing().read(array.children().getLast(), column).stream()
            .map(values -> gather(values, positions, array.rows(), bytes))
            .toList();
      }
      case ArrowKind.Lists lists -> transpose(array, lists, bytes);
      default -> throw new IllegalStateException(array.kind() + " holds no numbers");
    };
  }

  /** Returns a reader whose results are needed only on the way. */
  ArrowNumbers passing() {
    return new ArrowNumbers(scratch, scratch, job);
  }

  /** Returns rows that are all null, with a zero for each and one more. */
  Chunk nulls(long rows, int bytes) {
    MemorySegment zeros = memory.allocate(Math.multiplyExact(rows + 1, bytes));
    Windows.inTurn(
        rows + 1,
        job,
        (from, count) -> zeros.asSlice(from * bytes, (long) count * bytes).fill((byte) 0));
    return new Chunk(rows, zeros, zeros);
  }

  private Chunk booleans(ArrowArray array) {
    long bytes = Math.ceilDiv(array.rows(), Byte.SIZE);
    MemorySegment bits = array.buffer(1, bytes, scratch);
    MemorySegment values = memory.allocate(bytes * Long.BYTES);
    long ones = 0x0101_0101_0101_0101L;
    Windows.inTurn(
        bytes,
        job,
        (from, count) -> {
          for (long i = from; i < from + count; i++) {
            // Byte k keeps bit k, which the sum then carries to the top of that byte.
            long spread = ((bits.get(JAVA_BYTE, i) & 0xFF) * ones) & 0x8040_2010_0804_0201L;
            values.setAtIndex(JAVA_LONG_UNALIGNED, i, ((spread + 0x7F * ones) >>> 7) & ones);
          }
        });
    return new Chunk(array.rows(), values, array.validity(memory));
  }

  private Chunk decimals(ArrowArray array, ArrowKind.Decimals type) {
    MemorySegment stored = array.buffer(1, Math.multiplyExact(array.rows(), type.bytes()), scratch);
    MemorySegment values = memory.allocate(array.rows() * Double.BYTES);
    Windows.inParallel(
        array.rows(),
        job,
        (from, count) -> {
          for (long row = from; row < from + count; row++) {
            values.setAtIndex(JAVA_DOUBLE_UNALIGNED, row, decimal(stored, row, type));
          }
        });
    return new Chunk(array.rows(), values, array.validity(memory));
  }

  private static double decimal(MemorySegment stored, long row, ArrowKind.Decimals type) {
    long at = row * type.bytes();
    long low =
        type.bytes() == Integer.BYTES
            ? stored.get(JAVA_INT_UNALIGNED, at)
            : stored.get(JAVA_LONG_UNALIGNED, at);
    boolean small = low >> Double.PRECISION == low >> 63;
    for (int word = Long.BYTES; word < type.bytes(); word += Long.BYTES) {
      small &= stored.get(JAVA_LONG_UNALIGNED, at + word) == low >> 63;
    }
    if (small && type.scale() >= 0 && type.scale() < POWERS.length) {
      // Both are exact as doubles, so the division is the only rounding.
      return (double) low / POWERS[type.scale()];
    }
    byte[] bigEndian = new byte[type.bytes()];
    for (int i = 0; i < bigEndian.length; i++) {
      bigEndian[bigEndian.length - 1 - i] = stored.get(JAVA_BYTE, at + i);
    }
    return new BigDecimal(new BigInteger(bigEndian), type.scale()).doubleValue();
  }

  private Chunk gather(Chunk source, ArrowPositions positions, long rows, int bytes) {
    MemorySegment values = memory.allocate(Math.multiplyExact(rows, bytes));
    NullMarks nulls = new NullMarks(rows, memory);
    Windows.inTurn(
        rows,
        job,
        (from, count) -> {
          long row = from;
          for (int position : positions.of(from, count)) {
            move(source.values(), position, values, row, bytes);
            if (NullMarks.isNull(source.validity(), position)) {
              nulls.mark(row);
            }
            row++;
          }
        });
    return nulls.chunk(values);
  }

  private List<Chunk> transpose(ArrowArray array, ArrowKind.Lists lists, int bytes) {
    long rows = array.rows();
    int size = lists.size();
    Chunk elements = passing().read(array.children().getFirst(), lists.element()).getFirst();
    if (elements.rows() < Math.multiplyExact(rows, size)) {
      throw new IllegalArgumentException("lists have too few elements");
    }
    MemorySegment listValidity = array.validity(scratch);
    NullMarks[] nulls = new NullMarks[size];
    MemorySegment[] columns = new MemorySegment[size];
    for (int at = 0; at < size; at++) {
      nulls[at] = new NullMarks(rows, memory);
      columns[at] = memory.allocate(rows * bytes);
    }
    job.forEach(
        Math.toIntExact(Math.ceilDiv(rows, TRANSPOSED_ROWS)),
        block -> {
          long from = (long) block * TRANSPOSED_ROWS;
          int count = (int) Math.min(TRANSPOSED_ROWS, rows - from);
          for (int at = 0; at < size; at++) {
            for (long row = from; row < from + count; row++) {
              move(elements.values(), row * size + at, columns[at], row, bytes);
            }
          }
          long[] found = nullsByColumn(elements.validity(), listValidity, from, count, size);
          synchronized (nulls) {
            for (int i = 0; i < found.length; i++) {
              nulls[i % size].markAll(from + (long) (i / size) * Long.SIZE, found[i]);
            }
          }
        });
    List<Chunk> chunks = new ArrayList<>();
    for (int at = 0; at < size; at++) {
      chunks.add(nulls[at].chunk(columns[at]));
    }
    return chunks;
  }

  /** Returns for each 64 of some lists a word per element, whose bits mark its nulls. */
  private static long[] nullsByColumn(
      @Nullable MemorySegment elements,
      @Nullable MemorySegment lists,
      long from,
      int count,
      int size) {
    BitSet nullElements = ArrowArray.nulls(elements, from * size, count * size);
    long[] nullLists = ArrowArray.nulls(lists, from, count).toLongArray();
    if (nullElements.isEmpty() && nullLists.length == 0) {
      return new long[0];
    }
    long[] words = new long[Math.ceilDiv(count, Long.SIZE) * size];
    for (int word = 0; word < nullLists.length; word++) {
      Arrays.fill(words, word * size, (word + 1) * size, nullLists[word]);
    }
    for (int i = nullElements.nextSetBit(0); i >= 0; i = nullElements.nextSetBit(i + 1)) {
      words[i / size / Long.SIZE * size + i % size] |= 1L << (i / size);
    }
    return words;
  }

  /** Copies value {@code i} to place {@code j}, where each has so many bytes. */
  static void move(MemorySegment from, long i, MemorySegment to, long j, int bytes) {
    switch (bytes) {
      case 1 -> to.set(JAVA_BYTE, j, from.get(JAVA_BYTE, i));
      case 2 -> to.setAtIndex(JAVA_SHORT_UNALIGNED, j, from.getAtIndex(JAVA_SHORT_UNALIGNED, i));
      case 4 -> to.setAtIndex(JAVA_INT_UNALIGNED, j, from.getAtIndex(JAVA_INT_UNALIGNED, i));
      default -> to.setAtIndex(JAVA_LONG_UNALIGNED, j, from.getAtIndex(JAVA_LONG_UNALIGNED, i));
    }
  }
}
