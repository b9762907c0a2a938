package io.ghist.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.hardwood.internal.compression.SnappyCompressor;
import dev.hardwood.internal.encoding.BitPacker;
import dev.hardwood.internal.encoding.PlainEncoder;
import dev.hardwood.internal.thrift.PageHeaderWriter;
import dev.hardwood.internal.thrift.ThriftCompactWriter;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.FieldPath;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.Statistics;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a feature's bins as a Parquet chunk with one data page. With the dictionary 0, 1, 2, ...
 * each bin is its own code, which saves the work that Hardwood's writer does for every value.
 */
final class ParquetBins {
  /** Packed values come in groups of this many. */
  private static final int GROUP = 8;

  /** More than the lengths and headers in a data page take. */
  private static final int HEADER_BYTES = 32;

  private final int rows;
  private final @Nullable MemorySegment validity;

  /** Starts with the bins of the {@link #present} cells. */
  private final int[] bins;

  private final int present;
  private final ByteArrayOutputStream pages = new ByteArrayOutputStream();
  private long uncompressedBytes;

  private ParquetBins(ExportBatch batch, int feature) {
    rows = batch.rows();
    validity = batch.chunk(feature).validity();
    bins = new int[rows + GROUP];
    batch.readBins(feature, 0, rows, bins, 0, 1);
    present = validity == null ? rows : dropMissing(bins, rows);
  }

  static ParquetChunk encode(ExportBatch batch, int feature, String name) {
    return new ParquetBins(batch, feature).encode(name);
  }

  private ParquetChunk encode(String name) {
    int min = Integer.MAX_VALUE;
    int max = 0;
    for (int i = 0; i < present; i++) {
      min = Math.min(min, bins[i]);
      max = Math.max(max, bins[i]);
    }
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(max | 1);
    // A few cells, or bins in the millions, take less room without a dictionary.
    boolean coded = (max + 1L) * Integer.SIZE < (long) present * (Integer.SIZE - bits);
    if (coded) {
      addDictionary(max + 1);
    }
    long dataOffset = pages.size();
    Encoding encoding = coded ? Encoding.RLE_DICTIONARY : Encoding.PLAIN;
    addData(encoding, coded ? bits : Integer.SIZE);
    return new ParquetChunk(
        MemorySegment.ofArray(pages.toByteArray()),
        new ColumnMetaData(
            PhysicalType.INT32,
            coded
                ? List.of(Encoding.PLAIN, Encoding.RLE, encoding)
                : List.of(encoding, Encoding.RLE),
            FieldPath.of(name),
            CompressionCodec.SNAPPY,
            rows,
            uncompressedBytes,
            pages.size(),
            Map.of(),
            dataOffset,
            coded ? 0L : null,
            new Statistics(bound(min), bound(max), (long) rows - present, null, false),
            null,
            null,
            null,
            List.of(),
            null));
  }

  /** Returns how many bins are left, and fills their last group up with zeros. */
  private static int dropMissing(int[] bins, int rows) {
    int count = 0;
    for (int row = 0; row < rows; row++) {
      int bin = bins[row];
      bins[count] = bin;
      count += ~bin >>> 31;
    }
    Arrays.fill(bins, count, count + GROUP, 0);
    return count;
  }

  private byte @Nullable [] bound(int bin) {
    return present == 0 ? null : PlainEncoder.encodeInts(new int[] {bin});
  }

  private void addDictionary(int size) {
    int[] entries = new int[size];
    Arrays.setAll(entries, bin -> bin);
    byte[] body = PlainEncoder.encodeInts(entries);
    addPage(PageHeaderWriter::writeDictionaryPageV1, size, Encoding.PLAIN, body, body.length);
  }

  private void addData(Encoding encoding, int bits) {
    int groups = Math.ceilDiv(present, GROUP);
    ByteBuffer body =
        ByteBuffer.allocate(HEADER_BYTES + rows / GROUP + groups * bits).order(LITTLE_ENDIAN);
    putLevels(body);
    int length = body.position();
    if (encoding == Encoding.PLAIN) {
      PlainEncoder.encodeInts(bins, 0, present, body.array(), length);
      length += present * Integer.BYTES;
    } else {
      putVarint(body.put((byte) bits), groups << 1 | 1);
      BitPacker.pack(bins, 0, groups * GROUP, bits, body.array(), body.position());
      length = body.position() + groups * bits;
    }
    addPage(PageHeaderWriter::writeDataPageV1, rows, encoding, body.array(), length);
  }

  /** The definition levels are one run: of ones, or packed, which is the bitmap as it is. */
  private void putLevels(ByteBuffer body) {
    body.position(Integer.BYTES);
    if (validity == null) {
      putVarint(body, rows << 1);
      body.put((byte) 1);
    } else {
      int groups = Math.ceilDiv(rows, GROUP);
      putVarint(body, groups << 1 | 1);
      body.put(validity.asSlice(0, groups).toArray(ValueLayout.JAVA_BYTE));
    }
    body.putInt(0, body.position() - Integer.BYTES);
  }

  private void addPage(Header header, int values, Encoding encoding, byte[] body, int length) {
    byte[] stored = new SnappyCompressor().compress(body, 0, length);
    CRC32 checksum = new CRC32();
    checksum.update(stored);
    ThriftCompactWriter thrift = new ThriftCompactWriter();
    header.write(thrift, values, length, stored.length, (int) checksum.getValue(), encoding);
    pages.writeBytes(thrift.toByteArray());
    pages.writeBytes(stored);
    uncompressedBytes += thrift.size() + length;
  }

  private static void putVarint(ByteBuffer target, int value) {
    int rest = value;
    for (; rest > 0x7F; rest >>>= 7) {
      target.put((byte) (rest | 0x80));
    }
    target.put((byte) rest);
  }

  private interface Header {
    void write(
        ThriftCompactWriter thrift, int values, int length, int stored, int crc, Encoding encoding);
  }
}
