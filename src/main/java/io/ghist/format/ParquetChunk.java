package io.ghist.format;

import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import java.lang.foreign.MemorySegment;

/**
 * The encoded pages of one column in one row group, before their place in the file is known.
 *
 * @param origin describes the pages as if they lay at any one position
 */
record ParquetChunk(MemorySegment pages, ColumnMetaData origin) {
  /** Describes the pages as they lie at a position of a file, which has no page index. */
  ColumnChunk at(long position) {
    Long dictionary = origin.dictionaryPageOffset();
    ColumnMetaData moved =
        new ColumnMetaData(
            origin.type(),
            origin.encodings(),
            origin.pathInSchema(),
            origin.codec(),
            origin.numValues(),
            origin.totalUncompressedSize(),
            origin.totalCompressedSize(),
            origin.keyValueMetadata(),
            dictionary == null ? position : position + origin.dataPageOffset() - dictionary,
            dictionary == null ? null : position,
            origin.statistics(),
            origin.geospatialStatistics(),
            null,
            null,
            origin.encodingStats(),
            origin.sizeStatistics());
    return new ColumnChunk(moved, null, null, null, null, "");
  }
}
