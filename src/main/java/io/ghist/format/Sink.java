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

  /** Pieces wait until there is this much, since a call of the system costs as much as 20 KB do. */
  private static final int PENDING_BYTES = 1 << 18;

  private final ByteBuffer pending = ByteBuffer.allocateDirect(PENDING_BYTES);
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

  /** The last bytes reach the channel only with {@link #flush}. */
  void write(MemorySegment bytes) throws IOException {
    for (long done = 0; done < bytes.byteSize(); ) {
      long length = Math.min(bytes.byteSize() - done, BLOCK_BYTES - position % BLOCK_BYTES);
      if (bytes.isNative() && length >= PENDING_BYTES) {
        flush();
        ByteBuffer piece = bytes.asSlice(done, length).asByteBuffer();
        checksum.update(piece.duplicate());
        send(piece);
      } else {
        length = Math.min(length, pending.remaining());
        ByteBuffer piece = pending.slice(pending.position(), (int) length);
        MemorySegment.copy(bytes, done, MemorySegment.ofBuffer(piece), 0, length);
        checksum.update(piece);
        if (!pending.position(pending.position() + (int) length).hasRemaining()) {
          flush();
        }
      }
      done += length;
      position += length;
      if (position % BLOCK_BYTES == 0) {
        fullBlocks.add((int) checksum.getValue());
        checksum.reset();
      }
    }
  }

  void flush() throws IOException {
    send(pending.flip());
    pending.clear();
  }

  private void send(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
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
