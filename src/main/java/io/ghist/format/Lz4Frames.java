package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import org.apache.commons.codec.digest.XXHash32;

/**
 * Decodes the LZ4 frame format. Arrow's writers link the blocks of a frame, so that one may copy
 * from those before it, which the quick Java libraries refuse. Blocks are decoded between arrays,
 * whose code runs fast much sooner after the JVM's start than that of segments.
 */
final class Lz4Frames {
  private static final int MAGIC = 0x184D_2204;
  private static final int VERSION_1 = 0x40;
  private static final int BLOCK_CHECKSUMS = 0x10;
  private static final int CONTENT_SIZE = 0x08;
  private static final int CONTENT_CHECKSUM = 0x04;

  /** The version, a reserved bit, and that of an outside dictionary. */
  private static final int FIXED_FLAGS = 0xC3;

  /** How far back a match can reach. */
  private static final int WINDOW = 1 << 16;

  private static final int MIN_MATCH = 4;

  /** The length in a token that further bytes add to. */
  private static final int LONG_LENGTH = 15;

  /** Fresh arrays for each buffer would cost more in page faults than decoding does. */
  private static final Queue<Lz4Frames> IDLE =
      new ArrayBlockingQueue<>(Runtime.getRuntime().availableProcessors());

  private byte[] in = new byte[WINDOW];
  private byte[] out = new byte[2 * WINDOW];
  private int read;
  private int written;

  private Lz4Frames() {}

  /** Returns how many bytes of the target the frames fill. Damage throws a runtime exception. */
  static long decompress(MemorySegment frames, MemorySegment target, Job job) {
    Lz4Frames idle = IDLE.poll();
    Lz4Frames decoder = idle == null ? new Lz4Frames() : idle;
    long filled = 0;
    for (long at = 0; at < frames.byteSize(); ) {
      Progress frame = decoder.frame(frames.asSlice(at), target.asSlice(filled), job);
      at += frame.read;
      filled += frame.written;
    }
    if (decoder.out.length == 2 * WINDOW) {
      IDLE.offer(decoder);
    }
    return filled;
  }

  private record Progress(long read, long written) {}

  private Progress frame(MemorySegment frame, MemorySegment target, Job job) {
    int flags = frame.get(JAVA_BYTE, 4);
    require(frame.get(JAVA_INT_UNALIGNED, 0) == MAGIC && (flags & FIXED_FLAGS) == VERSION_1);
    int maxBlock = 1 << (8 + 2 * ((frame.get(JAVA_BYTE, 5) >> 4) & 7));
    long at = (flags & CONTENT_SIZE) == 0 ? 7 : 7 + Long.BYTES;
    long filled = 0;
    while (true) {
      job.checkInterrupt();
      int header = frame.get(JAVA_INT_UNALIGNED, at);
      at += Integer.BYTES;
      if (header == 0) {
        break;
      }
      MemorySegment block = frame.asSlice(at, header & Integer.MAX_VALUE);
      require(block.byteSize() <= maxBlock);
      at += block.byteSize();
      if ((flags & BLOCK_CHECKSUMS) != 0) {
        require(checksum(block) == frame.get(JAVA_INT_UNALIGNED, at));
        at += Integer.BYTES;
      }
      if (header < 0) {
        MemorySegment.copy(block, 0, target, filled, block.byteSize());
        filled += block.byteSize();
      } else {
        filled += block(block, maxBlock, target, filled);
      }
    }
    if ((flags & CONTENT_CHECKSUM) != 0) {
      require(checksum(target.asSlice(0, filled)) == frame.get(JAVA_INT_UNALIGNED, at));
      at += Integer.BYTES;
    }
    return new Progress(at, filled);
  }

  private int block(MemorySegment block, int maxBlock, MemorySegment target, long filled) {
    int room = (int) Math.min(maxBlock, target.byteSize() - filled);
    int size = (int) block.byteSize();
    if (Math.max(size, room) > in.length) {
      in = new byte[Math.max(size, room)];
      out = new byte[WINDOW + in.length];
    }
    int history = (int) Math.min(WINDOW, filled);
    MemorySegment.copy(block, JAVA_BYTE, 0, in, 0, size);
    MemorySegment.copy(target, JAVA_BYTE, filled - history, out, 0, history);
    read = 0;
    written = history;
    boolean more = true;
    while (more) {
      more = sequence(size);
    }
    require(read == size);
    MemorySegment.copy(out, history, target, JAVA_BYTE, filled, written - history);
    return written - history;
  }

  /** Copies some literals, and then a match unless the block ends. The arrays check the bounds. */
  private boolean sequence(int size) {
    int token = in[read++];
    int literals = length((token >> 4) & LONG_LENGTH);
    Matches.literals(in, read, out, written, literals);
    read += literals;
    written += literals;
    if (read >= size) {
      return false;
    }
    int distance = (in[read] & 0xFF) | (in[read + 1] & 0xFF) << Byte.SIZE;
    read += 2;
    require(distance != 0);
    int length = length(token & LONG_LENGTH) + MIN_MATCH;
    Matches.repeat(out, written, distance, length);
    written += length;
    return true;
  }

  private int length(int start) {
    int length = start;
    for (boolean more = start == LONG_LENGTH; more; ) {
      int next = in[read++] & 0xFF;
      length += next;
      more = next == 0xFF;
    }
    return length;
  }

  private int checksum(MemorySegment bytes) {
    XXHash32 hash = new XXHash32();
    for (long at = 0; at < bytes.byteSize(); at += in.length) {
      int count = (int) Math.min(in.length, bytes.byteSize() - at);
      MemorySegment.copy(bytes, JAVA_BYTE, at, in, 0, count);
      hash.update(in, 0, count);
    }
    return (int) hash.getValue();
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException("an LZ4 frame is malformed");
    }
  }
}
