package io.ghist.format;

import static java.util.Objects.requireNonNull;

import dev.hardwood.internal.metadata.DataPageHeader;
import dev.hardwood.internal.metadata.DataPageHeaderV2;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.reader.HardwoodContextImpl;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.PageType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.ColumnSchema;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ObjLongConsumer;
import java.util.zip.CRC32;

/**
 * The pages of one leaf column in one row group. Their sizes are checked against each other before
 * anything is allocated by them, and damage throws some runtime exception.
 *
 * <p>Of Hardwood this uses the parsers of headers, the native codecs and the rarer encodings. Its
 * column reader starts two threads per column and can hang on a damaged file, and its page decoder
 * starts the flight recorder's machinery, which takes a tenth of a second.
 */
final class ParquetPages {
  static final String WRONG_LENGTH = "a page is not as long as its header says";

  private record Stored(PageHeader header, MemorySegment body, long end) {}

  private final ColumnSchema column;
  private final ColumnMetaData chunk;
  private final long rows;
  private final HardwoodContextImpl codecs;
  private final Job job;
  private final MemorySegment file;
  private final long start;
  private final long end;
  private long largest;

  ParquetPages(
      MemorySegment file,
      RowGroup group,
      ColumnSchema column,
      HardwoodContextImpl codecs,
      Job job) {
    ColumnChunk place = group.columns().get(column.columnIndex());
    place.requireSameFile();
    this.column = column;
    this.chunk = place.metaData();
    this.rows = group.numRows();
    this.codecs = codecs;
    this.job = job;
    check(chunk.type() == column.type(), "the chunk is of another type");
    check(
        column.maxRepetitionLevel() == 0 ? slots() == rows : slots() >= rows,
        "the chunk has another number of rows");
    this.file = file;
    start = place.chunkStartOffset();
    long at = start;
    long found = 0;
    while (found < slots()) {
      job.checkInterrupt();
      Stored page = pageAt(at);
      at = page.end;
      found += slots(page.header);
      largest = Math.max(largest, page.body.byteSize());
    }
    end = at;
    check(found == slots(), "the pages have more values than their chunk");
  }

  long rows() {
    return rows;
  }

  /** Returns the number of values, counting one for each null and each empty list. */
  long slots() {
    return chunk.numValues();
  }

  /** Shows each page of data with the number of slots before it. */
  void forEach(ObjLongConsumer<ParquetPage> action) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment room = arena.allocate(ParquetCodec.isNative(chunk.codec()) ? largest : 0);
      ParquetCodec codec = new ParquetCodec(chunk.codec(), codecs.decompressorFactory(), room);
      ParquetPage page = new ParquetPage(column);
      for (long at = start, done = 0; at < end; ) {
        job.checkInterrupt();
        Stored stored = pageAt(at);
        at = stored.end;
        if (decode(stored, codec, page)) {
          action.accept(page, done);
          done += page.size();
        }
      }
    }
  }

  static void check(boolean sound, String damage) {
    if (!sound) {
      throw new IllegalArgumentException(damage);
    }
  }

  private Stored pageAt(long at) {
    ThriftCompactReader thrift =
        new ThriftCompactReader(
            file.asSlice(at, Math.min(file.byteSize() - at, 1 << 30)).asByteBuffer());
    PageHeader header = PageHeaderReader.read(thrift);
    MemorySegment body = file.asSlice(at + thrift.getBytesRead(), header.compressedPageSize());
    check(slots(header) >= 0, "a page has fewer than no values");
    check(
        header.uncompressedPageSize() <= chunk.totalUncompressedSize(), "a page exceeds its chunk");
    return new Stored(header, body, at + thrift.getBytesRead() + body.byteSize());
  }

  /** Returns whether the page has slots. */
  private boolean decode(Stored stored, ParquetCodec codec, ParquetPage page) {
    PageHeader header = stored.header;
    if (header.crc() != null) {
      CRC32 checksum = new CRC32();
      checksum.update(codec.copy(stored.body), 0, header.compressedPageSize());
      check((int) checksum.getValue() == header.crc(), "a page does not match its checksum");
    }
    int size = header.uncompressedPageSize();
    if (header.type() == PageType.DICTIONARY_PAGE) {
      // A dictionary is plain, whichever encoding its header names.
      int count = requireNonNull(header.dictionaryPageHeader()).numValues();
      page.readDictionary(codec.unpack(stored.body, size), size, count);
    }
    page.start(slots(header));
    if (page.size() == 0) {
      return false;
    }
    if (header.type() == PageType.DATA_PAGE) {
      decodeVersion1(header.dataPageHeader(), codec.unpack(stored.body, size), size, page);
    } else {
      decodeVersion2(stored, codec, page);
    }
    return true;
  }

  /** The levels are packed with the values, and each kind starts with its length. */
  private void decodeVersion1(DataPageHeader header, byte[] data, int size, ParquetPage page) {
    int at = 0;
    if (column.maxRepetitionLevel() > 0) {
      int levelsEnd = endOfLevels(header.repetitionLevelEncoding(), data, at, size);
      page.readRepetitions(data, at + Integer.BYTES, levelsEnd);
      at = levelsEnd;
    }
    if (column.maxDefinitionLevel() > 0) {
      int levelsEnd = endOfLevels(header.definitionLevelEncoding(), data, at, size);
      page.readDefinitions(data, at + Integer.BYTES, levelsEnd);
      at = levelsEnd;
    }
    page.readValues(header.encoding(), data, at, size);
  }

  /** Levels that start with a length are taken for runs, whichever encoding the header names. */
  private static int endOfLevels(Encoding encoding, byte[] data, int from, int to) {
    try {
      return ParquetArray.endOfSection(data, from, to);
    } catch (IllegalArgumentException e) {
      throw encoding == Encoding.BIT_PACKED
          ? new UnsupportedOperationException("its levels have the obsolete encoding BIT_PACKED", e)
          : e;
    }
  }

  /** The levels come first, and are never packed. */
  private void decodeVersion2(Stored stored, ParquetCodec codec, ParquetPage page) {
    DataPageHeaderV2 header = stored.header.dataPageHeaderV2();
    int middle = header.repetitionLevelsByteLength();
    int levelsEnd = Math.addExact(middle, header.definitionLevelsByteLength());
    byte[] levels = codec.copy(stored.body.asSlice(0, levelsEnd));
    if (column.maxRepetitionLevel() > 0) {
      page.readRepetitions(levels, 0, middle);
    }
    // A page without nulls may leave its levels out.
    if (column.maxDefinitionLevel() > 0 && levelsEnd != middle) {
      page.readDefinitions(levels, middle, levelsEnd);
    }
    MemorySegment values = stored.body.asSlice(levelsEnd);
    if (header.isCompressed() && values.byteSize() > 0) {
      int size = stored.header.uncompressedPageSize() - levelsEnd;
      page.readValues(header.encoding(), codec.unpack(values, size), 0, size);
    } else {
      page.readValues(header.encoding(), codec.copy(values), 0, (int) values.byteSize());
    }
  }

  private static int slots(PageHeader header) {
    return switch (header.type()) {
      case DATA_PAGE -> requireNonNull(header.dataPageHeader()).numValues();
      case DATA_PAGE_V2 -> requireNonNull(header.dataPageHeaderV2()).numValues();
      default -> 0;
    };
  }
}
