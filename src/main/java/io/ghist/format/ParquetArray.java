package io.ghist.format;

import static io.ghist.format.ParquetPages.check;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.util.Objects.requireNonNullElse;

import dev.hardwood.internal.encoding.ByteStreamSplitDecoder;
import dev.hardwood.internal.encoding.DeltaBinaryPackedDecoder;
import dev.hardwood.internal.encoding.DeltaByteArrayDecoder;
import dev.hardwood.internal.encoding.DeltaLengthByteArrayDecoder;
import dev.hardwood.internal.encoding.ValueDecoder;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The values that a page or a dictionary stores, without nulls. Its arrays serve one page after
 * another, and so may be longer than needed.
 */
final class ParquetArray {
  /** Where the values of a physical type are held. Floats are held as their bits. */
  enum Form {
    INTS,
    LONGS,
    BYTES
  }

  private static final int INT96_BYTES = 12;

  private final ColumnSchema column;
  private final Form form;
  private int count;
  private int[] ints = {};
  private long[] longs = {};
  private byte[] bytes = {};

  ParquetArray(ColumnSchema column) {
    this.column = column;
    form =
        switch (column.type()) {
          case BOOLEAN, INT32, FLOAT -> Form.INTS;
          case INT64, DOUBLE -> Form.LONGS;
          case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> Form.BYTES;
        };
  }

  Form form() {
    return form;
  }

  int count() {
    return count;
  }

  /** Returns the numbers, or for {@link Form#BYTES} the start and the end of each value. */
  int[] ints() {
    return ints;
  }

  long[] longs() {
    return longs;
  }

  byte[] bytes() {
    return bytes;
  }

  /** Returns a copy of one of {@link Form#BYTES}. */
  byte[] get(int position) {
    return Arrays.copyOfRange(bytes, ints[2 * position], ints[2 * position + 1]);
  }

  /** Makes room for so many values, and forgets those it has. */
  void reserve(int values) {
    if (form == Form.LONGS) {
      longs = longs.length < values ? new long[values] : longs;
    } else {
      int length = form == Form.INTS ? values : Math.multiplyExact(values, 2);
      ints = ints.length < length ? new int[length] : ints;
    }
  }

  /** Takes so many values from a part of an array, which it goes on using for those of bytes. */
  void decode(Encoding encoding, byte[] data, int from, int to, int values) {
    count = values;
    if (count == 0) {
      return;
    }
    boolean plain = encoding == Encoding.PLAIN;
    check(!plain || count <= (to - from) * (long) Byte.SIZE, "a page is too short for its values");
    reserve(count);
    if (plain) {
      decodePlain(data, from, to);
    } else if (encoding == Encoding.RLE && column.type() == PhysicalType.BOOLEAN) {
      new ParquetRuns(data, from + Integer.BYTES, endOfSection(data, from, to), 1)
          .read(ints, count);
    } else {
      decodeWith(decoder(encoding, data, from, to));
    }
  }

  /** Takes the entries of a dictionary of numbers at so many positions. */
  void gather(ParquetArray dictionary, int[] positions, int values) {
    count = values;
    if (form == Form.INTS) {
      gather(dictionary.ints, positions, ints, count);
    } else {
      gather(dictionary.longs, positions, longs, count);
    }
  }

  /** Returns the end of bytes that start with their length. */
  static int endOfSection(byte[] data, int from, int to) {
    int length =
        (data[from] & 0xFF)
            | (data[from + 1] & 0xFF) << 8
            | (data[from + 2] & 0xFF) << 16
            | data[from + 3] << 24;
    check(length >= 0 && length <= to - from - Integer.BYTES, "a length goes past its page");
    return from + Integer.BYTES + length;
  }

  private static void gather(int[] entries, int[] positions, int[] values, int count) {
    for (int i = 0; i < count; i++) {
      values[i] = entries[positions[i]];
    }
  }

  private static void gather(long[] entries, int[] positions, long[] values, int count) {
    for (int i = 0; i < count; i++) {
      values[i] = entries[positions[i]];
    }
  }

  private void decodePlain(byte[] data, int from, int to) {
    MemorySegment stored = MemorySegment.ofArray(data).asSlice(from, to - from);
    switch (column.type()) {
      case BOOLEAN -> unpackBits(data, from);
      case INT32, FLOAT -> MemorySegment.copy(stored, JAVA_INT_UNALIGNED, 0, ints, 0, count);
      case INT64, DOUBLE -> MemorySegment.copy(stored, JAVA_LONG_UNALIGNED, 0, longs, 0, count);
      case BYTE_ARRAY -> findSections(data, from, to);
      case INT96 -> divide(data, from, to, INT96_BYTES);
      case FIXED_LEN_BYTE_ARRAY ->
          divide(data, from, to, requireNonNullElse(column.typeLength(), -1));
    }
  }

  private void unpackBits(byte[] data, int from) {
    for (int i = 0; i < count; i++) {
      ints[i] = data[from + (i >>> 3)] >> (i & 7) & 1;
    }
  }

  private void findSections(byte[] data, int from, int to) {
    bytes = data;
    for (int i = 0, at = from; i < count; i++) {
      ints[2 * i] = at + Integer.BYTES;
      at = endOfSection(data, at, to);
      ints[2 * i + 1] = at;
    }
  }

  private void divide(byte[] data, int from, int to, int size) {
    check(size >= 0 && (long) count * size <= to - from, "a page is too short for its values");
    bytes = data;
    for (int i = 0; i < count; i++) {
      ints[2 * i] = from + i * size;
      ints[2 * i + 1] = from + (i + 1) * size;
    }
  }

  private ValueDecoder decoder(Encoding encoding, byte[] data, int from, int to) {
    PhysicalType type = column.type();
    boolean sized = type == PhysicalType.FIXED_LEN_BYTE_ARRAY;
    return switch (encoding) {
      case DELTA_BINARY_PACKED -> {
        check(type == PhysicalType.INT32 || type == PhysicalType.INT64, "deltas of no integers");
        yield new DeltaBinaryPackedDecoder(data, from, to);
      }
      case DELTA_LENGTH_BYTE_ARRAY -> {
        check(type == PhysicalType.BYTE_ARRAY, "lengths of no bytes");
        yield new DeltaLengthByteArrayDecoder(data, from, to);
      }
      case DELTA_BYTE_ARRAY -> {
        check(type == PhysicalType.BYTE_ARRAY || sized, "prefixes of no bytes");
        yield new DeltaByteArrayDecoder(data, from, to);
      }
      case BYTE_STREAM_SPLIT -> {
        check(type != PhysicalType.BOOLEAN && (form != Form.BYTES || sized), "streams of no size");
        PhysicalType bits = form == Form.INTS ? PhysicalType.INT32 : PhysicalType.INT64;
        yield new ByteStreamSplitDecoder(
            data, from, to, count, sized ? type : bits, column.typeLength());
      }
      case UNKNOWN -> throw new UnsupportedOperationException("it has an unknown encoding");
      default -> throw new IllegalArgumentException("values cannot be encoded as " + encoding);
    };
  }

  /** The library's decoders fill whole arrays. */
  private void decodeWith(ValueDecoder decoder) {
    decoder.initialize(count);
    switch (form) {
      case INTS -> {
        int[] values = new int[count];
        decoder.readInts(values, null, 0);
        System.arraycopy(values, 0, ints, 0, count);
      }
      case LONGS -> {
        long[] values = new long[count];
        decoder.readLongs(values, null, 0);
        System.arraycopy(values, 0, longs, 0, count);
      }
      case BYTES -> {
        byte[][] values = new byte[count][];
        decoder.readByteArrays(values, null, 0);
        join(values);
      }
    }
  }

  private void join(byte[][] values) {
    int size = 0;
    for (int i = 0; i < count; i++) {
      ints[2 * i] = size;
      size = Math.addExact(size, values[i].length);
      ints[2 * i + 1] = size;
    }
    bytes = new byte[size];
    for (int i = 0; i < count; i++) {
      System.arraycopy(values[i], 0, bytes, ints[2 * i], values[i].length);
    }
  }
}
