package io.ghist.compute.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;

/** Reads a buffer of signed integers from front to back, a pinned stage at a time. */
final class StagedReader {
  private final Context context;
  private final ClBuffer buffer;
  private final int size;
  private final long end;
  private final MemorySegment stage;
  private long stagedFrom;
  private long stagedTo;

  /** Takes the size of an integer, 4 or 8, and the position after the last that will be read. */
  StagedReader(Context context, ClBuffer buffer, int size, long end, MemorySegment stage) {
    this.context = context;
    this.buffer = buffer;
    this.size = size;
    this.end = end;
    this.stage = stage;
  }

  /** Reads {@code count} integers from a position on to the start of {@code target}. */
  void read(long position, int count, long[] target) {
    for (int done = 0, length; done < count; done += length) {
      long at = position + done;
      if (at >= stagedTo) {
        stagedFrom = at;
        stagedTo = Math.min(end, at + stage.byteSize() / size);
        context
            .transfers()
            .read(buffer.handle(), at * size, stage.asSlice(0, (stagedTo - at) * size));
      }
      length = (int) Math.min(count - done, stagedTo - at);
      MemorySegment piece = stage.asSlice((at - stagedFrom) * size, (long) length * size);
      if (size == Long.BYTES) {
        MemorySegment.copy(piece, JAVA_LONG, 0, target, done, length);
      } else {
        for (int i = 0; i < length; i++) {
          target[done + i] = piece.getAtIndex(JAVA_INT, i);
        }
      }
    }
  }
}
