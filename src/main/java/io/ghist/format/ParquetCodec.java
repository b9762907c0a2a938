package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.hardwood.internal.compression.DecompressorFactory;
import dev.hardwood.metadata.CompressionCodec;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Unpacks the pages of a column chunk into arrays, each of which lasts until the next call. */
final class ParquetCodec {
  private final CompressionCodec codec;
  private final DecompressorFactory library;
  private final MemorySegment room;
  private byte[] packed = {};
  private byte[] unpacked = {};

  /** Takes native memory that holds the largest page, if the codec {@link #isNative}. */
  ParquetCodec(CompressionCodec codec, DecompressorFactory library, MemorySegment room) {
    this.codec = codec;
    this.library = library;
    this.room = room;
  }

  static boolean isNative(CompressionCodec codec) {
    return codec != CompressionCodec.UNCOMPRESSED && codec != CompressionCodec.SNAPPY;
  }

  /** Returns an array that starts with bytes that are stored as they are. */
  byte[] copy(MemorySegment stored) {
    int size = (int) stored.byteSize();
    packed = withRoom(packed, size);
    MemorySegment.copy(stored, JAVA_BYTE, 0, packed, 0, size);
    return packed;
  }

  /** Returns an array that starts with the {@code size} bytes that the stored ones stand for. */
  byte[] unpack(MemorySegment stored, int size) {
    if (codec == CompressionCodec.UNCOMPRESSED || stored.byteSize() == 0) {
      ParquetPages.check(size == stored.byteSize(), ParquetPages.WRONG_LENGTH);
      return copy(stored);
    }
    if (codec == CompressionCodec.SNAPPY) {
      SnappyBlock block = new SnappyBlock(copy(stored), (int) stored.byteSize());
      ParquetPages.check(block.length() == size, ParquetPages.WRONG_LENGTH);
      unpacked = withRoom(unpacked, size);
      block.decompress(unpacked);
      return unpacked;
    }
    // A native codec would end the process on touching a mapped file that has been truncated.
    ByteBuffer copy = room.asSlice(0, stored.byteSize()).copyFrom(stored).asByteBuffer();
    return library.getDecompressor(codec).decompress(copy, size);
  }

  private static byte[] withRoom(byte[] array, int size) {
    int wanted = Math.addExact(size, Matches.SLACK);
    return array.length < wanted ? new byte[wanted] : array;
  }
}
