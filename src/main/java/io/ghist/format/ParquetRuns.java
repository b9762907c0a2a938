package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.hardwood.internal.metadata.DataPageHeader;
import dev.hardwood.internal.metadata.DataPageHeaderV2;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.schema.ColumnSchema;
import java.lang.foreign.MemorySegment;

/**
 * Checks the run lengths in an unpacked page. Hardwood loops forever on a damaged one that
 * overflows an int.
 */
final class ParquetRuns {
  private final MemorySegment bytes;
  private long at;

  ParquetRuns(MemorySegment bytes) {
    this.bytes = bytes;
  }

  /** Takes a whole page of version 1, whose levels each start with their length. */
  void checkPage(DataPageHeader header, ColumnSchema column) {
    if (skipLevels(header.repetitionLevelEncoding(), column.maxRepetitionLevel())
        && skipLevels(header.definitionLevelEncoding(), column.maxDefinitionLevel())) {
      checkValues(header.encoding());
    }
  }

  void checkLevels(DataPageHeaderV2 header, ColumnSchema column) {
    skipRuns(header.repetitionLevelsByteLength(), bits(column.maxRepetitionLevel()));
    skipRuns(header.definitionLevelsByteLength(), bits(column.maxDefinitionLevel()));
  }

  void checkValues(Encoding encoding) {
    if (at == bytes.byteSize()) {
      return;
    }
    if (encoding == Encoding.RLE) {
      skipLevels(encoding, 1);
    } else if (encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY) {
      int bits = Byte.toUnsignedInt(bytes.get(JAVA_BYTE, at++));
      skipRuns(bytes.byteSize() - at, bits);
    }
  }

  /** Reads an unsigned varint, which the end of the bytes also ends. */
  long varint() {
    long value = 0;
    for (int shift = 0; at < bytes.byteSize(); shift += 7) {
      byte next = bytes.get(JAVA_BYTE, at++);
      ParquetPages.check(shift < Integer.SIZE, "a length has more than five bytes");
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        break;
      }
    }
    return value;
  }

  /** Returns false for the obsolete encoding of levels that has no runs. */
  private boolean skipLevels(Encoding encoding, int maxLevel) {
    if (maxLevel > 0 && encoding == Encoding.RLE) {
      long length = Integer.toUnsignedLong(bytes.get(JAVA_INT_UNALIGNED, at));
      at += Integer.BYTES;
      skipRuns(length, bits(maxLevel));
    }
    return maxLevel == 0 || encoding == Encoding.RLE;
  }

  private void skipRuns(long length, int bits) {
    long end = at + length;
    ParquetPages.check(length >= 0 && end <= bytes.byteSize(), "runs go past their page");
    while (at < end) {
      long header = varint();
      boolean packed = (header & 1) != 0;
      long count = header >>> 1;
      ParquetPages.check(!packed || count * Byte.SIZE <= Integer.MAX_VALUE, "a run is too long");
      at += packed ? count * bits : Math.ceilDiv(bits, Byte.SIZE);
    }
    at = end;
  }

  private static int bits(int maxLevel) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel);
  }
}
