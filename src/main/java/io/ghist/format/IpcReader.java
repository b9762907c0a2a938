package io.ghist.format;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.util.Objects.requireNonNull;

import io.ghist.data.HostColumn;
import io.ghist.support.GHistException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Finds the batches of an Arrow IPC file or stream in memory. Arrow's own reader copies them, and
 * starts slowly. Every offset is checked by the segment or buffer that it goes into.
 */
final class IpcReader {
  static final byte[] MAGIC = "ARROW1".getBytes(StandardCharsets.US_ASCII);

  /** Comes before the length of a message, except in files from before Arrow 0.15. */
  static final int CONTINUATION = -1;

  /** A record batch and the memory of its buffers. */
  record Batch(RecordBatch header, short version, BufferCodec codec, MemorySegment body) {
    MemorySegment buffer(int index) {
      Buffer buffer = header.buffers(Objects.checkIndex(index, header.buffersLength()));
      return body.asSlice(buffer.offset(), buffer.length());
    }

    /** Returns the flat column with the given node, whose validity is the given buffer. */
    HostColumn.Chunk chunk(int node, int firstBuffer) {
      FieldNode field = header.nodes(Objects.checkIndex(node, header.nodesLength()));
      MemorySegment validity = field.nullCount() == 0 ? null : buffer(firstBuffer);
      return new HostColumn.Chunk(field.length(), buffer(firstBuffer + 1), validity);
    }
  }

  /** A batch of rows, or of the values of a dictionary. */
  record Step(Batch batch, @Nullable DictionaryBatch dictionary) {}

  private record Framed(Message message, MemorySegment body, long end) {}

  private final MemorySegment bytes;
  private final String source;
  private final List<Step> steps = new ArrayList<>();
  private final Schema schema;

  /** Reads the metadata. Damage that it does not name throws some other runtime exception. */
  IpcReader(MemorySegment bytes, String source) {
    this.bytes = bytes;
    this.source = source;
    schema = hasMagicAt(bytes, 0) ? readFile() : readStream();
    if (schema.endianness() != Endianness.Little) {
      throw new GHistException(
          source + " is big-endian Arrow; save it again on a little-endian machine");
    }
  }

  Schema schema() {
    return schema;
  }

  /** Returns the batches of rows. */
  List<Batch> batches() {
    return steps.stream().filter(step -> step.dictionary == null).map(Step::batch).toList();
  }

  /** Returns all batches, with each dictionary before the rows that use it. */
  List<Step> steps() {
    return steps;
  }

  static boolean hasMagicAt(MemorySegment bytes, long at) {
    return at >= 0
        && at + MAGIC.length <= bytes.byteSize()
        && bytes.asSlice(at, MAGIC.length).mismatch(MemorySegment.ofArray(MAGIC)) < 0;
  }

  /** Returns where a file says that its footer starts, or a negative number if its end is gone. */
  static long footerStart(MemorySegment file) {
    long lengthAt = file.byteSize() - MAGIC.length - Integer.BYTES;
    if (lengthAt < MAGIC.length || !hasMagicAt(file, lengthAt + Integer.BYTES)) {
      return -1;
    }
    return lengthAt - Integer.toUnsignedLong(file.get(JAVA_INT_UNALIGNED, lengthAt));
  }

  private Schema readFile() {
    long start = footerStart(bytes);
    if (start < 0) {
      throw truncated("its footer is missing");
    }
    Footer footer = Footer.getRootAsFooter(copy(start, bytes.byteSize() - start));
    addBlocks(footer.dictionariesLength(), footer::dictionaries, MessageHeader.DictionaryBatch);
    Set<Long> ids = new HashSet<>();
    for (Step step : steps) {
      DictionaryBatch dictionary = requireNonNull(step.dictionary);
      if (!ids.add(dictionary.id()) && !dictionary.isDelta()) {
        throw new IllegalArgumentException("only a stream can replace a dictionary");
      }
    }
    addBlocks(footer.recordBatchesLength(), footer::recordBatches, MessageHeader.RecordBatch);
    return requireNonNull(footer.schema());
  }

  private void addBlocks(int count, IntFunction<Block> blocks, byte type) {
    long end = 0;
    for (int i = 0; i < count; i++) {
      long at = blocks.apply(i).offset();
      Framed batch = requireNonNull(messageAt(at));
      if (at < end || batch.message.headerType() != type) {
        throw new IllegalArgumentException("batch " + i + " is misplaced");
      }
      add(batch);
      end = batch.end;
    }
  }

  private Schema readStream() {
    Framed first = firstMessage();
    for (Framed next = messageAt(first.end); next != null; next = messageAt(next.end)) {
      add(next);
    }
    return (Schema) requireNonNull(first.message.header(new Schema()));
  }

  /** A stream has no magic number, so it is one if it starts with a schema. */
  private Framed firstMessage() {
    boolean marked = bytes.byteSize() >= 8 && intAt(0) == CONTINUATION;
    try {
      Framed first = messageAt(0);
      if (first != null && first.message.headerType() == MessageHeader.Schema) {
        return first;
      }
    } catch (RuntimeException e) {
      if (marked) {
        throw e;
      }
    }
    throw FileFormat.unknown(source);
  }

  /** Returns the message that starts here, or null at the end-of-stream marker. */
  private @Nullable Framed messageAt(long start) {
    long lengthAt = intAt(start) == CONTINUATION ? start + Integer.BYTES : start;
    int length = intAt(lengthAt);
    if (length == 0) {
      return null;
    }
    long bodyAt = lengthAt + Integer.BYTES + length;
    checkReaches(bodyAt);
    Message message = Message.getRootAsMessage(copy(bodyAt - length, length));
    checkReaches(bodyAt + message.bodyLength());
    return new Framed(
        message, bytes.asSlice(bodyAt, message.bodyLength()), bodyAt + message.bodyLength());
  }

  private void add(Framed framed) {
    Message message = framed.message;
    DictionaryBatch dictionary = null;
    RecordBatch header;
    switch (message.headerType()) {
      case MessageHeader.RecordBatch ->
          header = (RecordBatch) requireNonNull(message.header(new RecordBatch()));
      case MessageHeader.DictionaryBatch -> {
        dictionary = (DictionaryBatch) requireNonNull(message.header(new DictionaryBatch()));
        header = requireNonNull(dictionary.data());
      }
      default -> throw new IllegalArgumentException("a message is no batch");
    }
    Batch batch = new Batch(header, message.version(), codec(message, header), framed.body);
    steps.add(new Step(batch, dictionary));
  }

  private static BufferCodec codec(Message message, RecordBatch header) {
    BodyCompression compression = header.compression();
    if (compression != null) {
      return switch (compression.codec()) {
        case CompressionType.LZ4_FRAME -> BufferCodec.LZ4;
        case CompressionType.ZSTD -> BufferCodec.ZSTD;
        default -> throw new IllegalArgumentException("no codec " + compression.codec());
      };
    }
    // Arrow 0.17 named the codec here. Passing over it would read compressed bytes as values.
    for (int i = 0; i < message.customMetadataLength(); i++) {
      KeyValue entry = message.customMetadata(i);
      if ("ARROW:experimental_compression".equals(entry.key())) {
        return "zstd".equalsIgnoreCase(entry.value()) ? BufferCodec.ZSTD : BufferCodec.LZ4;
      }
    }
    return BufferCodec.NONE;
  }

  private int intAt(long at) {
    checkReaches(at + Integer.BYTES);
    return bytes.get(JAVA_INT_UNALIGNED, at);
  }

  /** A stream may lawfully lack its end marker, but then it cannot be told from a cut one. */
  private void checkReaches(long end) {
    if (end > bytes.byteSize()) {
      throw truncated("it ends at byte " + bytes.byteSize() + ", before its end marker");
    }
  }

  private ByteBuffer copy(long at, long length) {
    return ByteBuffer.wrap(bytes.asSlice(at, length).toArray(JAVA_BYTE));
  }

  private GHistException truncated(String sign) {
    return new GHistException(
        source + " is truncated: " + sign + "; copy it again, or close its writer first");
  }
}
