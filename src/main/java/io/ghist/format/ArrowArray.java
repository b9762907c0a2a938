package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ghist.data.HostColumn;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field in one batch, as a file or a vector stores it. Nothing in it has been checked; what does
 * not fit throws a runtime exception when it is read.
 *
 * @param nullable whether the first buffer, the validity bitmap, has to be read
 * @param dictionary the arrays that together hold the values of a {@link ArrowKind.Coded}; batches
 *     with one dictionary share the list
 * @param job what can interrupt the decompressing of a buffer
 */
record ArrowArray(
    ArrowKind kind,
    long rows,
    boolean nullable,
    List<MemorySegment> buffers,
    BufferCodec codec,
    List<ArrowArray> children,
    List<ArrowArray> dictionary,
    Job job) {

  /** Returns a buffer that has to hold so many bytes. {@code memory} is for a compressed one. */
  MemorySegment buffer(int index, long bytes, SegmentAllocator memory) {
    if (bytes == 0) {
      return MemorySegment.NULL;
    }
    MemorySegment buffer = codec.open(buffers.get(index), bytes, memory, job);
    if (Long.compareUnsigned(buffer.byteSize(), bytes) < 0) {
      throw new IllegalArgumentException("a buffer is too short for its rows");
    }
    return buffer;
  }

  @Nullable MemorySegment validity(SegmentAllocator memory) {
    return nullable ? buffer(0, Math.ceilDiv(rows, Byte.SIZE), memory) : null;
  }

  /** Returns the rows of an array that has so many bytes for each. */
  HostColumn.Chunk chunk(int bytes, SegmentAllocator memory) {
    return new HostColumn.Chunk(
        rows, buffer(1, Math.multiplyExact(rows, bytes), memory), validity(memory));
  }

  /** Returns which of {@code count} rows are null, from a row that is a multiple of 8. */
  static BitSet nulls(@Nullable MemorySegment validity, long from, int count) {
    if (validity == null) {
      return new BitSet();
    }
    BitSet bits =
        BitSet.valueOf(
            validity.asSlice(from / Byte.SIZE, Math.ceilDiv(count, Byte.SIZE)).toArray(JAVA_BYTE));
    bits.flip(0, count);
    return bits.get(0, count);
  }
}
