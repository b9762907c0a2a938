package io.ghist.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Some rows of a text column, which one thread turns into numbers as it reads them. {@link #join}
 * then gives the parts of a column one numbering.
 */
@Internal
public final class TextPart {
  /** The code of a null. */
  public static final int NULL = -1;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Keeps a file from being made to fill one slot. No result depends on it. */
  private static final long SEED = ThreadLocalRandom.current().nextLong();

  private final List<byte[]> texts = new ArrayList<>();

  /** A hash in the high half, and a code plus one in the low half. */
  private long[] slots = new long[64];

  private int[] codes;
  private int rows;

  /** Starts with room for so many rows, which may be exceeded. */
  public TextPart(int expectedRows) {
    codes = new int[Math.max(16, expectedRows)];
  }

  /** Returns the code of a text in UTF-8, which need not occur in any row. */
  public int intern(byte[] bytes, int from, int to) {
    int hash = hash(bytes, from, to);
    for (int at = hash & (slots.length - 1); ; at = (at + 1) & (slots.length - 1)) {
      long slot = slots[at];
      if (slot == 0) {
        return insert(Arrays.copyOfRange(bytes, from, to), hash, at);
      }
      if ((int) (slot >>> 32) == hash) {
        byte[] known = texts.get((int) slot - 1);
        if (Arrays.equals(known, 0, known.length, bytes, from, to)) {
          return (int) slot - 1;
        }
      }
    }
  }

  /** Adds a row with a code from {@link #intern}, or {@link #NULL}. */
  public void add(int code) {
    if (rows == codes.length) {
      codes = Arrays.copyOf(codes, Math.addExact(rows, rows / 2));
    }
    codes[rows++] = code;
  }

  /** Returns whether there are too many distinct texts, so that a reader may as well stop. */
  public boolean isOverfull() {
    return texts.size() > Categories.MAX_DISTINCT;
  }

  /**
   * Joins parts into a column, and spends them. Texts are numbered as they were first interned.
   *
   * @return nothing if there are more than {@link Categories#MAX_DISTINCT} distinct texts
   * @throws GHistException if a text is not UTF-8
   */
  public static Optional<HostColumn> join(
      String name, List<TextPart> parts, boolean ordered, Job job) {
    TextPart all = new TextPart(0);
    int[][] renumbered = new int[parts.size()][];
    for (int p = 0; p < parts.size(); p++) {
      job.checkInterrupt();
      renumbered[p] = all.internAll(parts.get(p).texts);
      if (all.isOverfull()) {
        return Optional.empty();
      }
    }
    HostColumn.Chunk[] chunks = new HostColumn.Chunk[parts.size()];
    job.forEach(chunks.length, p -> chunks[p] = parts.get(p).renumber(renumbered[p]));
    List<String> texts = all.texts.stream().map(text -> decode(name, text)).toList();
    return Optional.of(
        new HostColumn(name, ColumnType.INT32, List.of(chunks))
            .meaning(new Categories(texts, ordered)));
  }

  private int[] internAll(List<byte[]> others) {
    int[] numbers = new int[others.size()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = intern(others.get(i), 0, others.get(i).length);
    }
    return numbers;
  }

  private HostColumn.Chunk renumber(int[] numbers) {
    long[] validity = new long[Math.ceilDiv(rows, Long.SIZE)];
    int any = 0;
    for (int row = 0; row < rows; row++) {
      int code = codes[row];
      any |= code;
      validity[row / Long.SIZE] |= (long) (~code >>> 31) << row;
      codes[row] = code == NULL ? 0 : numbers[code];
    }
    return new HostColumn.Chunk(
        rows, MemorySegment.ofArray(codes), any < 0 ? MemorySegment.ofArray(validity) : null);
  }

  private static String decode(String column, byte[] text) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(text)).toString();
    } catch (CharacterCodingException e) {
      throw new GHistException(
          "column '%s' has the text '%s', which is not UTF-8; save the file as UTF-8"
              .formatted(column, new String(text, UTF_8)),
          e);
    }
  }

  private int insert(byte[] text, int hash, int at) {
    texts.add(text);
    slots[at] = (long) hash << 32 | texts.size();
    if (2 * texts.size() > slots.length) {
      long[] old = slots;
      slots = new long[2 * old.length];
      for (long slot : old) {
        int to = (int) (slot >>> 32) & (slots.length - 1);
        while (slot != 0 && slots[to] != 0) {
          to = (to + 1) & (slots.length - 1);
        }
        slots[to] |= slot;
      }
    }
    return texts.size() - 1;
  }

  private static int hash(byte[] bytes, int from, int to) {
    long hash = SEED + to - from;
    int at = from;
    for (; to - at >= Long.BYTES; at += Long.BYTES) {
      hash = mix(hash ^ (long) WORDS.get(bytes, at));
    }
    long rest = 0;
    if (bytes.length - at >= Long.BYTES) {
      rest = (long) WORDS.get(bytes, at) & ((1L << (Byte.SIZE * (to - at))) - 1);
    } else {
      for (int i = to - 1; i >= at; i--) {
        rest = rest << Byte.SIZE | (bytes[i] & 0xFF);
      }
    }
    return (int) (mix(hash ^ rest) >>> 16);
  }

  private static long mix(long word) {
    long golden = 0x9E37_79B9_7F4A_7C15L;
    return Math.unsignedMultiplyHigh(word, golden) ^ (word * golden);
  }
}
