package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.InputStream;
import java.lang.foreign.MemorySegment;

/** Reads memory of any size as a stream. */
final class SegmentStream extends InputStream {
  private final MemorySegment stored;
  private long at;

  SegmentStream(MemorySegment stored) {
    this.stored = stored;
  }

  @Override
  public int read() {
    return available() == 0 ? -1 : Byte.toUnsignedInt(stored.get(JAVA_BYTE, at++));
  }

  @Override
  public int read(byte[] target, int offset, int wanted) {
    int count = Math.min(wanted, available());
    MemorySegment.copy(stored, JAVA_BYTE, at, target, offset, count);
    at += count;
    return count == 0 && wanted > 0 ? -1 : count;
  }

  @Override
  public int available() {
    return (int) Math.min(Integer.MAX_VALUE, stored.byteSize() - at);
  }
}
