package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ghist.support.GHistException;
import io.ghist.support.Sizes;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Deals out a file's text in blocks of whole lines, to any number of threads. */
abstract class TextBlocks implements AutoCloseable {
  /** A block and the entries parsed from it stay in a core's own cache. */
  static final int BYTES = 1 << 18;

  private static final int MAX_LINE = 1 << 30;
  private static final int MAX_SAMPLES = 64;
  private static final int SAMPLE_BYTES = 1 << 10;

  /**
   * Typical of gzip on numbers. It only decides how many threads to wake and how much room to make.
   */
  private static final int INFLATION = 4;

  final InputFile file;
  final int blockBytes;

  private TextBlocks(InputFile file, int blockBytes) {
    this.blockBytes = blockBytes;
    this.file = file;
  }

  static TextBlocks of(InputFile file, int blockBytes, Arena arena) {
    return file.isGzip()
        ? new Inflated(file, blockBytes)
        : new Mapped(file, blockBytes, file.content(arena));
  }

  /** Loads the next block and returns its number, from 0, or -1 at the end of the text. */
  abstract int load(Tokens block);

  long expectedBlocks() {
    return expected(file, blockBytes);
  }

  static long expected(InputFile file, int blockBytes) {
    return Math.ceilDiv(file.storedBytes() * (file.isGzip() ? INFLATION : 1), blockBytes);
  }

  /** Estimates how often a character occurs in a file. Of gzip it sees only the start. */
  static long estimate(InputFile file, char character, Arena arena) {
    MemorySegment text =
        file.isGzip()
            ? MemorySegment.ofArray(file.head().getBytes(StandardCharsets.ISO_8859_1))
            : file.content(arena);
    int samples = Math.clamp(text.byteSize() / BYTES, 1, MAX_SAMPLES);
    long stride = text.byteSize() / samples;
    byte[] sample = new byte[(int) Math.min(SAMPLE_BYTES, stride)];
    long found = 0;
    for (int i = 0; i < samples; i++) {
      long middle = i * stride + (stride - sample.length) / 2;
      MemorySegment.copy(text, JAVA_BYTE, middle, sample, 0, sample.length);
      for (byte each : sample) {
        found += each == character ? 1 : 0;
      }
    }
    return found * (file.likelyBytes() / samples) / sample.length;
  }

  @Override
  public void close() {}

  void checkLine(long bytes) {
    if (bytes > MAX_LINE) {
      throw new GHistException(
          file.path() + " has a line longer than the limit of " + Sizes.bytes(MAX_LINE));
    }
  }

  private static boolean isBetweenLines(byte before, byte after) {
    return before == '\n' || (before == '\r' && after != '\n');
  }

  /** Threads take turns only to find the end of a block. They copy it at the same time. */
  private static final class Mapped extends TextBlocks {
    private static final int WINDOW_BYTES = 1 << 10;

    private final MemorySegment text;

    /** A loop over the segment itself would run slowly at first, while others wait. */
    private final byte[] window = new byte[WINDOW_BYTES];

    private long next;
    private int count;

    Mapped(InputFile file, int blockBytes, MemorySegment text) {
      super(file, blockBytes);
      this.text = text;
    }

    @Override
    int load(Tokens block) {
      long from;
      long to;
      int number;
      synchronized (this) {
        from = next;
        to = endOfBlock(from);
        next = to;
        number = from == to ? -1 : count++;
      }
      int size = (int) (to - from);
      MemorySegment.copy(text, JAVA_BYTE, from, block.buffer(size), 0, size);
      block.start(size);
      return number;
    }

    private long endOfBlock(long from) {
      for (long at = from + blockBytes - 1; at < text.byteSize() - 1; at += WINDOW_BYTES - 1) {
        checkLine(at - from - blockBytes);
        int size = (int) Math.min(WINDOW_BYTES, text.byteSize() - at);
        MemorySegment.copy(text, JAVA_BYTE, at, window, 0, size);
        int start = firstLineStart(size);
        if (start > 0) {
          return at + start;
        }
      }
      return text.byteSize();
    }

    private int firstLineStart(int size) {
      for (int at = 1; at < size; at++) {
        if (isBetweenLines(window[at - 1], window[at])) {
          return at;
        }
      }
      return 0;
    }
  }

  /** One thread at a time inflates its next block, while the others parse theirs. */
  private static final class Inflated extends TextBlocks {
    private final InputStream in;
    private byte[] unfinishedLine = {};
    private int count;

    Inflated(InputFile file, int blockBytes) {
      super(file, blockBytes);
      try {
        in = file.stream();
      } catch (IOException e) {
        throw file.failure(e);
      }
    }

    @Override
    synchronized int load(Tokens block) {
      int size = unfinishedLine.length;
      byte[] bytes = block.buffer(size);
      System.arraycopy(unfinishedLine, 0, bytes, 0, size);
      int cut = 0;
      for (boolean more = true; more && cut == 0; ) {
        checkLine(size);
        bytes = block.buffer(size + blockBytes);
        int read = read(bytes, size);
        more = read == blockBytes;
        cut = more ? lastLineStart(bytes, size, size + read) : size + read;
        size += read;
      }
      unfinishedLine = Arrays.copyOfRange(bytes, cut, size);
      block.start(cut);
      return cut == 0 ? -1 : count++;
    }

    private static int lastLineStart(byte[] bytes, int from, int to) {
      for (int at = to - 1; at >= Math.max(1, from); at--) {
        if (isBetweenLines(bytes[at - 1], bytes[at])) {
          return at;
        }
      }
      return 0;
    }

    private int read(byte[] bytes, int at) {
      try {
        return in.readNBytes(bytes, at, blockBytes);
      } catch (IOException e) {
        throw file.failure(e);
      }
    }

    @Override
    public void close() {
      try {
        in.close();
      } catch (IOException e) {
        throw file.failure(e);
      }
    }
  }
}
