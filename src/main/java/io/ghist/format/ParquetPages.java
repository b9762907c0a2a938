package io.ghist.format;

import static java.util.Objects.requireNonNull;

import dev.hardwood.internal.compression.Decompressor;
import dev.hardwood.internal.compression.DecompressorFactory;
import dev.hardwood.internal.metadata.DataPageHeaderV2;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.reader.Dictionary;
import dev.hardwood.internal.reader.DictionaryParser;
import dev.hardwood.internal.reader.HardwoodContextImpl;
import dev.hardwood.internal.reader.Page;
import dev.hardwood.internal.reader.PageDecoder;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.PageType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.ColumnSchema;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.function.ObjLongConsumer;
import java.util.function.UnaryOperator;

/**
 * The pages of one leaf column in one row group. Their sizes are checked against each other before
 * anything is allocated by them, and damage throws some runtime exception.
 *
 * <p>This calls Hardwood's page decoder itself. The public column reader of this version starts two
 * threads per column, and can hang or overrun a native buffer on a damaged file.
 */
final class ParquetPages {
  private record Stored(PageHeader header, MemorySegment whole, MemorySegment body) {
    Stored copyTo(MemorySegment room) {
      MemorySegment copy = room.asSlice(0, whole.byteSize()).copyFrom(whole);
      return new Stored(header, copy, copy.asSlice(whole.byteSize() - body.byteSize()));
    }
  }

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
      at += page.whole.byteSize();
      found += slots(page.header);
      largest = Math.max(largest, page.whole.byteSize());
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
  void forEach(ObjLongConsumer<Page> action) {
    if (chunk.codec() == CompressionCodec.UNCOMPRESSED) {
      forEach(action, page -> page);
      return;
    }
    // A native codec would end the process on touching a mapped file that has been truncated.
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment room = arena.allocate(largest);
      forEach(action, page -> page.copyTo(room));
    }
  }

  private void forEach(ObjLongConsumer<Page> action, UnaryOperator<Stored> load) {
    Dictionary dictionary = null;
    long done = 0;

    for (long at = start; at < end; ) {
      job.checkInterrupt();
      Stored page = load.apply(pageAt(at));
      at += page.whole.byteSize();
      checkSnappyLength(page);
      if (page.header.type() == PageType.DICTIONARY_PAGE) {
        dictionary =
            DictionaryParser.parsePage(
                page.header, page.body.asByteBuffer(), column, chunk, codecs);
      } else if (slots(page.header) > 0) {
        PageDecoder decoder = new PageDecoder(chunk, column, new CheckedCodec(page));
        action.accept(decoder.decodePage(page.whole.asByteBuffer(), dictionary), done);
        done += slots(page.header);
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
    return new Stored(header, file.asSlice(at, thrift.getBytesRead() + body.byteSize()), body);
  }

  private void checkSnappyLength(Stored page) {
    PageHeader header = page.header;
    DataPageHeaderV2 v2 = header.dataPageHeaderV2();
    if (chunk.codec() == CompressionCodec.SNAPPY && (v2 == null || v2.isCompressed())) {
      // The header sizes a native buffer, which Snappy fills by the length that it stores itself.
      long levels =
          v2 == null ? 0 : (long) v2.definitionLevelsByteLength() + v2.repetitionLevelsByteLength();
      check(
          new ParquetRuns(page.body.asSlice(levels)).varint()
              == header.uncompressedPageSize() - levels,
          "a page is not as long as its header says");
    }
  }

  private static int slots(PageHeader header) {
    return switch (header.type()) {
      case DATA_PAGE -> requireNonNull(header.dataPageHeader()).numValues();
      case DATA_PAGE_V2 -> requireNonNull(header.dataPageHeaderV2()).numValues();
      default -> 0;
    };
  }

  /** Unpacks one page for the decoder, and checks its runs on the way. */
  private final class CheckedCodec extends DecompressorFactory implements Decompressor {
    private final PageHeader header;

    CheckedCodec(Stored page) {
      super(null);
      header = page.header;
      DataPageHeaderV2 v2 = header.dataPageHeaderV2();
      if (v2 != null) {
        ParquetRuns runs = new ParquetRuns(page.body);
        runs.checkLevels(v2, column);
        if (!v2.isCompressed() || chunk.codec() == CompressionCodec.UNCOMPRESSED) {
          runs.checkValues(v2.encoding());
        }
      }
    }

    @Override
    public Decompressor getDecompressor(CompressionCodec codec) {
      return this;
    }

    @Override
    public byte[] decompress(ByteBuffer packed, int size) {
      byte[] bytes =
          codecs.decompressorFactory().getDecompressor(chunk.codec()).decompress(packed, size);
      ParquetRuns runs = new ParquetRuns(MemorySegment.ofArray(bytes).asSlice(0, size));
      if (header.type() == PageType.DATA_PAGE) {
        runs.checkPage(header.dataPageHeader(), column);
      } else {
        runs.checkValues(header.dataPageHeaderV2().encoding());
      }
      return bytes;
    }

    @Override
    public String getName() {
      return chunk.codec().name();
    }
  }
}
