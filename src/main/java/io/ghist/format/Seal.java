package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ghist.support.GHistException;
import io.ghist.support.Job;
import io.ghist.support.Sizes;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The version and the checksums of an index file. They lie just before Arrow's footer, where other
 * readers do not look, and cover every byte. This layout is the same in every format version.
 *
 * <pre>
 * content      the Arrow stream, then the summary
 * int32[]      the CRC-32C of each 4 MiB of the content, padded to 8 bytes
 * int32        the CRC-32C of all after the content but itself
 * int32        the format version
 * int64        where the summary starts
 * int64        where the content ends
 * "GHISTIDX"
 * Arrow's footer, its length and "ARROW1"
 * </pre>
 */
final class Seal {
  static final int VERSION = 1;

  private static final long MAGIC =
      ByteBuffer.wrap("GHISTIDX".getBytes(StandardCharsets.US_ASCII))
          .order(ByteOrder.LITTLE_ENDIAN)
          .getLong();
  private static final int BYTES = 32;
  private static final int COPIED_BYTES = 1 << 14;

  private Seal() {}

  /** Ends a file whose summary has just been written from {@code summaryAt} on. */
  static void write(Sink out, long summaryAt, byte[] footer) throws IOException {
    out.padTo(8);
    List<Integer> checksums = out.checksums();
    int sealAt = (int) Sizes.align((long) checksums.size() * Integer.BYTES, 8);
    ByteBuffer tail =
        ByteBuffer.allocate(sealAt + BYTES + footer.length).order(ByteOrder.LITTLE_ENDIAN);
    checksums.forEach(tail::putInt);
    tail.position(sealAt + Integer.BYTES);
    tail.putInt(VERSION).putLong(summaryAt).putLong(out.position()).putLong(MAGIC).put(footer);
    tail.putInt(sealAt, checksumAround(MemorySegment.ofArray(tail.array()), sealAt));
    out.write(tail.array());
  }

  /** Returns whether the file has a seal, whole or not. */
  static boolean isOn(MemorySegment file) {
    long footerAt = IpcReader.footerStart(file);
    return footerAt >= BYTES && file.get(JAVA_LONG_UNALIGNED, footerAt - Long.BYTES) == MAGIC;
  }

  /** Checks the version and every byte of a file, and returns its summary. */
  static MemorySegment open(MemorySegment file, Path path, Job job) {
    if (!isOn(file)) {
      boolean arrow = IpcReader.hasMagicAt(file, 0);
      throw new GHistException(
          arrow && IpcReader.footerStart(file) < 0
              ? path + " is truncated or damaged: its footer is missing; copy or build it again"
              : path + " is not a ghist index, or its end is damaged; make one with ghist build");
    }
    long sealAt = IpcReader.footerStart(file) - BYTES;
    long contentEnd = file.get(JAVA_LONG_UNALIGNED, sealAt + 16);
    long blocks = Math.ceilDiv(contentEnd, Sink.BLOCK_BYTES);
    if (contentEnd <= 0 || contentEnd + Sizes.align(blocks * Integer.BYTES, 8) != sealAt) {
      throw damaged(path, "bytes were added, lost or changed before its checksums");
    }
    int found = checksumAround(file.asSlice(contentEnd), sealAt - contentEnd);
    compare(path, contentEnd, file.byteSize(), file.get(JAVA_INT_UNALIGNED, sealAt), found);
    int version = file.get(JAVA_INT_UNALIGNED, sealAt + 4);
    if (version != VERSION) {
      throw new GHistException(
          "%s has format version %d, and this ghist reads version %d; upgrade ghist"
              .formatted(path, version, VERSION));
    }
    job.forEach(
        (int) blocks,
        block -> {
          long start = (long) block * Sink.BLOCK_BYTES;
          long end = Math.min(contentEnd, start + Sink.BLOCK_BYTES);
          int stored = file.get(JAVA_INT_UNALIGNED, contentEnd + (long) block * Integer.BYTES);
          compare(path, start, end, stored, checksum(file.asSlice(start, end - start)));
        });
    long summaryAt = file.get(JAVA_LONG_UNALIGNED, sealAt + 8);
    return file.asSlice(summaryAt, contentEnd - summaryAt);
  }

  static GHistException damaged(Path path, String sign) {
    return new GHistException(path + " is damaged: " + sign + "; copy or build it again");
  }

  private static void compare(Path path, long start, long end, int stored, int found) {
    if (stored != found) {
      throw damaged(
          path,
          "bytes %d to %d have the checksum %08x, not %08x"
              .formatted(start, end - 1, found, stored));
    }
  }

  private static int checksumAround(MemorySegment tail, long at) {
    return checksum(tail.asSlice(0, at), tail.asSlice(at + Integer.BYTES));
  }

  private static int checksum(MemorySegment... pieces) {
    CRC32C checksum = new CRC32C();
    // The JVM survives a copy from a file that has shrunk, but not a checksum of it.
    byte[] copy = new byte[COPIED_BYTES];
    for (MemorySegment piece : pieces) {
      for (long at = 0; at < piece.byteSize(); at += copy.length) {
        int size = (int) Math.min(copy.length, piece.byteSize() - at);
        MemorySegment.copy(piece, JAVA_BYTE, at, copy, 0, size);
        checksum.update(copy, 0, size);
      }
    }
    return (int) checksum.getValue();
  }
}
