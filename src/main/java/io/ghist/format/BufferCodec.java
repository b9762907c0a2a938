package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/** How the buffers of an Arrow batch are compressed. Each starts with its length. */
enum BufferCodec {
  NONE(1),
  LZ4(255),
  ZSTD(1 << 15);

  /** The length that marks a buffer which compression would not have shortened. */
  private static final long STORED = -1;

  /** Writers pad a buffer, or round its capacity up. */
  private static final long SLACK = 1 << 16;

  /** The most that the format can expand one byte to. */
  private final int maxRatio;

  BufferCodec(int maxRatio) {
    this.maxRatio = maxRatio;
  }

  /** Returns the content, unless it claims far more than is needed or than could be in there. */
  MemorySegment open(MemorySegment buffer, long needed, SegmentAllocator memory, Job job) {
    if (this == NONE || buffer.byteSize() == 0) {
      return buffer;
    }
    long length = buffer.get(JAVA_LONG_UNALIGNED, 0);
    MemorySegment packed = buffer.asSlice(Long.BYTES);
    if (length == STORED) {
      return packed;
    }
    if (length < 0 || length - SLACK > needed || length / maxRatio > packed.byteSize()) {
      throw new IllegalArgumentException("a compressed buffer claims " + length + " bytes");
    }

    MemorySegment content = memory.allocate(length);
    long found =
        this == LZ4
            ? Lz4Frames.decompress(packed, content, job)
            : ZstdFrames.decompress(packed, content, job);
    if (found != length) {
      throw new IllegalArgumentException("a compressed buffer ends early");
    }
    return content;
  }
}
