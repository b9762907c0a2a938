package io.ghist.format;

import io.ghist.support.Sizes;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/** Writes bytes to a channel, keeping their position and a checksum for each block of them. */
final class Sink {
  static final int BLOCK_BYTES = 1 << 22;

  private final WritableByteChannel channel;
  private final List<Integer> fullBlocks = new ArrayList<>();
  private final CRC32C checksum = new CRC32C();
  private long position;

  Sink(WritableByteChannel channel) {
    this.channel = channel;
  }

  long position() {
    return position;
  }

  void write(byte[] bytes) throws IOException {
    write(MemorySegment.ofArray(bytes));
  }

  /** Takes native memory or a byte array. */
  void write(MemorySegment bytes) throws IOException {
    for (long done = 0; done < bytes.byteSize(); ) {
      long length = Math.min(bytes.byteSize() - done, BLOCK_BYTES - position % BLOCK_BYTES);
      ByteBuffer piece = bytes.asSlice(done, length).asByteBuffer();
      checksum.update(piece.duplicate());
      while (piece.hasRemaining()) {
        channel.write(piece);
      }
      done += length;
      position += length;
      if (position % BLOCK_BYTES == 0) {
        fullBlocks.add((int) checksum.getValue());
        checksum.reset();
      }
    }
  }

  /** Writes zeros up to the next multiple of {@code alignment}. */
  void padTo(int alignment) throws IOException {
    write(new byte[(int) (Sizes.align(position, alignment) - position)]);
  }

  /** Returns the CRC-32C of each block so far, the last of which may be short. */
  List<Integer> checksums() {
    List<Integer> all = new ArrayList<>(fullBlocks);
    if (position % BLOCK_BYTES != 0) {
      all.add((int) checksum.getValue());
    }
    return all;
  }
}
