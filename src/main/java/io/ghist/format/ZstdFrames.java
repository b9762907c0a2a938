package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.airlift.compress.v3.zstd.ZstdDecompressor;
import io.airlift.compress.v3.zstd.ZstdInputStream;
import io.ghist.support.Job;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;

/**
 * Decodes ZSTD. Native code gets a copy of the frames, since it would end the process on touching a
 * mapped file that has been truncated.
 */
final class ZstdFrames {
  private static final int MAX_HEAP_COPY = 1 << 20;

  private ZstdFrames() {}

  /** Returns how many bytes of the target the frames fill. Damage throws a runtime exception. */
  static long decompress(MemorySegment frames, MemorySegment target, Job job) {
    if (Math.max(frames.byteSize(), target.byteSize()) > Integer.MAX_VALUE) {
      return stream(frames, target, job);
    }
    try (Scratch scratch = new Scratch(job.memory())) {
      MemorySegment copy =
          frames.byteSize() <= MAX_HEAP_COPY
              ? MemorySegment.ofArray(frames.toArray(JAVA_BYTE))
              : scratch.allocate(frames.byteSize()).copyFrom(frames);
      job.checkInterrupt();
      return ZstdDecompressor.create().decompress(copy, target);
    }
  }

  /** The slower decoder in Java, for sizes that the library's native calls cannot express. */
  static long stream(MemorySegment frames, MemorySegment target, Job job) {
    try (InputStream in = new ZstdInputStream(new SegmentStream(frames))) {
      byte[] block = new byte[MAX_HEAP_COPY];
      long filled = 0;
      for (int size; (size = in.readNBytes(block, 0, block.length)) > 0; filled += size) {
        job.checkInterrupt();
        MemorySegment.copy(block, 0, target, JAVA_BYTE, filled, size);
      }
      return filled;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
