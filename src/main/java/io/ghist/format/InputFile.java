package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.ghist.support.GHistException;
import io.ghist.support.Memory;
import io.ghist.support.Spool;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** A mapped file whose content, perhaps inside gzip, can be read any number of times. */
final class InputFile {
  private static final int HEAD_BYTES = 1 << 13;
  private static final int GZIP_BUFFER = 1 << 16;

  /** UTF-8's byte order mark, a char per byte. */
  private static final String BOM = "\u00ef\u00bb\u00bf";

  private final Path path;
  private final MemorySegment stored;
  private final Memory memory;
  private final String head;
  private final int start;

  private InputFile(Path path, MemorySegment stored, Memory memory) {
    this.path = path;
    this.memory = memory;
    this.stored = stored;
    try (InputStream in = whole()) {
      String bytes = new String(in.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
      start = bytes.startsWith(BOM) ? BOM.length() : 0;
      head = bytes.substring(start);
    } catch (IOException e) {
      throw failure(e);
    }
    if (head.isEmpty()) {
      throw new GHistException(path + " is empty");
    }
  }

  static InputFile open(Path path, Memory memory, Arena arena) {
    return new InputFile(path, MappedFile.map(path, memory, arena), memory);
  }

  Path path() {
    return path;
  }

  /** Returns the first few thousand bytes of the content, a char per byte. */
  String head() {
    return head;
  }

  boolean isGzip() {
    return stored.byteSize() >= Short.BYTES
        && stored.get(JAVA_SHORT_UNALIGNED, 0) == (short) GZIPInputStream.GZIP_MAGIC;
  }

  long storedBytes() {
    return stored.byteSize();
  }

  /** Returns the content in one piece. Gzip goes through a temporary file. */
  MemorySegment content(Arena arena) {
    if (!isGzip()) {
      return stored.asSlice(start);
    }
    try (InputStream in = stream()) {
      return Spool.copy(in, memory.folder(), arena);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  InputStream stream() throws IOException {
    InputStream in = whole();
    in.skipNBytes(start);
    return in;
  }

  /** Words a failure of {@link #stream}. */
  RuntimeException failure(IOException cause) {
    return switch (cause) {
      case EOFException _ ->
          new GHistException(
              path + " is truncated: its gzip data ends early; copy it again", cause);
      case ZipException _ ->
          new GHistException(
              path + " is damaged gzip: " + cause.getMessage() + "; copy it again", cause);
      default -> GHistException.cannot("read", path, cause);
    };
  }

  private InputStream whole() throws IOException {
    return isGzip() ? new GZIPInputStream(new StoredBytes(), GZIP_BUFFER) : new StoredBytes();
  }

  private final class StoredBytes extends InputStream {
    private long at;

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
}
