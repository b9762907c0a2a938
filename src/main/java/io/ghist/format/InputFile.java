package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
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
  private static final int MAX_LIKELY_INFLATION = 64;

  /** UTF-8's byte order mark, a char per byte. */
  private static final String BOM = "\u00ef\u00bb\u00bf";

  private final Path path;
  private final MemorySegment stored;
  private final Memory memory;

  private final int start;

  private InputFile(Path path, MemorySegment stored, Memory memory) {
    this.path = path;
    this.memory = memory;
    this.stored = stored;
    String bytes = firstBytes();
    start = bytes.startsWith(BOM) ? BOM.length() : 0;
    if (bytes.length() == start) {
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
    // Not kept, since a table may have tens of thousands of parts.
    return firstBytes().substring(start);
  }

  boolean isGzip() {
    return stored.byteSize() >= Short.BYTES
        && stored.get(JAVA_SHORT_UNALIGNED, 0) == (short) GZIPInputStream.GZIP_MAGIC;
  }

  long storedBytes() {
    return stored.byteSize();
  }

  /** Returns the size of the content. That of gzip is its trailer's word, which may be far off. */
  long likelyBytes() {
    long size = stored.byteSize();
    if (!isGzip()) {
      return size;
    }
    long declared = Integer.toUnsignedLong(stored.get(JAVA_INT_UNALIGNED, size - Integer.BYTES));
    return Math.min(declared, size * MAX_LIKELY_INFLATION);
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

  private String firstBytes() {
    try (InputStream in = whole()) {
      return new String(in.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private InputStream whole() throws IOException {
    return isGzip()
        ? new GZIPInputStream(new SegmentStream(stored), GZIP_BUFFER)
        : new SegmentStream(stored);
  }
}
