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

  /** Its fields are final, so a thread that sees an entry without the lock sees all of it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Entry(int hash, int code, byte[] text) {}

  private final List<byte[]> texts = new ArrayList<>();
  private volatile @Nullable Entry[] slots = new Entry[64];
  private volatile boolean overfull;

  /** Returns the code of a text in UTF-8. Which text gets which depends on the threads. */
  public int intern(byte[] bytes, int from, int to) {
    int hash = hash(bytes, from, to);
    int code = find(hash, bytes, from, to);
    return code >= 0 ? code : insert(hash, Arrays.copyOfRange(bytes, from, to));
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

  private int find(int hash, byte[] bytes, int from, int to) {
    @Nullable Entry[] table = slots;
    for (int at = hash & (table.length - 1); ; at = (at + 1) & (table.length - 1)) {
      Entry entry = table[at];
      if (entry == null) {
        return -1;
      }
      if (entry.hash == hash && Arrays.equals(entry.text, 0, entry.text.length, bytes, from, to)) {
        return entry.code;
      }
    }
  }

  private synchronized int insert(int hash, byte[] text) {
    int known = find(hash, text, 0, text.length);
    if (known >= 0 || overfull) {
      return Math.max(0, known);
    }
    place(new Entry(hash, texts.size(), text), slots);
    texts.add(text);
    overfull = texts.size() > Categories.MAX_DISTINCT;
    if (2 * texts.size() > slots.length && !overfull) {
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
