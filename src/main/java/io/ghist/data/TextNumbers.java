package io.ghist.data;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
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
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct texts of a column, for all threads that read it. So each text is kept once,
 * and a row's code is final when it is written. Only a new text takes the lock.
 */
@Internal
public final class TextNumbers {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Keeps a file from being made to fill one slot. No result depends on it. */
  private static final long SEED = ThreadLocalRandom.current().nextLong();

  private static final long GOLDEN = 0x9E37_79B9_7F4A_7C15L;

  /** So much of a text is compared as two words, which is all of most. */
  private static final int HEAD_BYTES = 2 * Long.BYTES;

  /** For each length of a head, the bits of its two words that belong to the text. */
  private static final long[] MASKS = new long[2 * (HEAD_BYTES + 1)];

  static {
    for (int i = 0; i < MASKS.length; i++) {
      int bytes = Math.clamp(i / 2 - i % 2 * Long.BYTES, 0, Long.BYTES);
      MASKS[i] = bytes == 0 ? 0 : -1L >>> -(bytes * Byte.SIZE);
    }
  }

  /** Up to this size a table is kept sparse, since a second probe is a mispredicted branch. */
  private static final int SPARSE_SLOTS = 1 << 15;

  /** Its fields are final, so a thread that sees an entry without the lock sees all of it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Entry(long first, long second, int length, int hash, int code, byte[] text) {}

  private final List<byte[]> texts = new ArrayList<>();
  private volatile @Nullable Entry[] slots = new Entry[64];
  private volatile boolean overfull;

  /** Returns the code of a text in UTF-8. Which text gets which depends on the threads. */
  public int intern(byte[] bytes, int from, int to) {
    int length = to - from;
    if (bytes.length - from < HEAD_BYTES) {
      return intern(Arrays.copyOfRange(bytes, from, from + HEAD_BYTES), 0, length);
    }
    int head = Math.min(length, HEAD_BYTES);
    long first = (long) WORDS.get(bytes, from) & MASKS[2 * head];
    long second = (long) WORDS.get(bytes, from + Long.BYTES) & MASKS[2 * head + 1];
    long seed = length > HEAD_BYTES ? hashTail(bytes, from, to) : SEED + length;
    int hash = (int) ((fold(fold(seed ^ first) ^ second) * GOLDEN) >>> Integer.SIZE);
    @Nullable Entry[] table = slots;
    for (int at = hash & (table.length - 1); ; at = (at + 1) & (table.length - 1)) {
      Entry entry = table[at];
      if (entry == null) {
        return insert(first, second, hash, Arrays.copyOfRange(bytes, from, to));
      }
      if (((entry.first ^ first) | (entry.second ^ second) | (entry.length ^ length)) == 0
          && (length <= HEAD_BYTES || Arrays.equals(entry.text, 0, length, bytes, from, to))) {
        return entry.code;
      }
    }
  }

  /** Returns whether there are too many distinct texts, after which new ones all get the code 0. */
  public boolean isOverfull() {
    return overfull;
  }

  /**
   * Makes a column of int32 codes.
   *
   * @return nothing if there are more than {@link Categories#MAX_DISTINCT} distinct texts
   * @throws GHistException if a text is not UTF-8
   */
  public synchronized Optional<HostColumn> column(String name, List<HostColumn.Chunk> chunks) {
    return overfull ? Optional.empty() : Optional.of(column(name, chunks, texts, false));
  }

  /** As {@link #column}, after rewriting the codes to follow an order that has every text once. */
  public Optional<HostColumn> columnInOrder(
      String name, List<HostColumn.Chunk> chunks, List<byte[]> order, boolean ordered, Job job) {
    if (overfull || order.size() > Categories.MAX_DISTINCT) {
      return Optional.empty();
    }
    // The code of a null is 0, even where there is no text.
    int[] ranks = new int[order.size() + 1];
    for (int rank = 0; rank < order.size(); rank++) {
      ranks[intern(order.get(rank), 0, order.get(rank).length)] = rank;
    }
    job.forEach(chunks.size(), i -> renumber(chunks.get(i), ranks));
    return Optional.of(column(name, chunks, order, ordered));
  }

  private static void renumber(HostColumn.Chunk chunk, int[] ranks) {
    int[] codes =
        chunk.values().asSlice(0, chunk.rows() * Integer.BYTES).toArray(JAVA_INT_UNALIGNED);
    for (int row = 0; row < codes.length; row++) {
      codes[row] = ranks[codes[row]];
    }
    chunk.values().copyFrom(MemorySegment.ofArray(codes));
  }

  private static HostColumn column(
      String name, List<HostColumn.Chunk> chunks, List<byte[]> texts, boolean ordered) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    List<String> decoded = new ArrayList<>(texts.size());
    // The message names the least, so that it does not depend on the threads.
    byte[] malformed = null;
    for (byte[] text : texts) {
      try {
        decoded.add(decoder.decode(ByteBuffer.wrap(text)).toString());
      } catch (CharacterCodingException _) {
        malformed =
            malformed == null || Arrays.compareUnsigned(text, malformed) < 0 ? text : malformed;
      }
    }
    if (malformed != null) {
      throw new GHistException(
          "column '%s' has the text '%s', which is not UTF-8; save the file as UTF-8"
              .formatted(name, new String(malformed, UTF_8)));
    }
    return new HostColumn(name, ColumnType.INT32, chunks).meaning(new Categories(decoded, ordered));
  }

  private synchronized int insert(long first, long second, int hash, byte[] text) {
    @Nullable Entry[] table = slots;
    int at = hash & (table.length - 1);
    for (Entry known; (known = table[at]) != null; at = (at + 1) & (table.length - 1)) {
      if (known.hash == hash && Arrays.equals(known.text, text)) {
        return known.code;
      }
    }
    if (overfull) {
      return 0;
    }
    table[at] = new Entry(first, second, text.length, hash, texts.size(), text);
    texts.add(text);
    overfull = texts.size() > Categories.MAX_DISTINCT;
    if ((slots.length < SPARSE_SLOTS ? 16 : 2) * texts.size() > slots.length && !overfull) {
      @Nullable Entry[] larger = new Entry[2 * slots.length];
      for (Entry entry : slots) {
        if (entry != null) {
          place(entry, larger);
        }
      }
      slots = larger;
    }
    return texts.size() - 1;
  }

  private static void place(Entry entry, @Nullable Entry[] table) {
    int at = entry.hash & (table.length - 1);
    while (table[at] != null) {
      at = (at + 1) & (table.length - 1);
    }
    table[at] = entry;
  }

  private static long fold(long word) {
    long product = word * GOLDEN;
    return product ^ product >>> Integer.SIZE;
  }

  /** Mixes more thoroughly than {@link #fold}, whose collisions would multiply along a text. */
  private static long hashTail(byte[] bytes, int from, int to) {
    long hash = SEED + to - from;
    for (int at = from + HEAD_BYTES; at < to; at += Long.BYTES) {
      long word = hash ^ (long) WORDS.get(bytes, Math.min(at, to - Long.BYTES));
      hash = Math.unsignedMultiplyHigh(word, GOLDEN) ^ (word * GOLDEN);
    }
    return hash;
  }
}
