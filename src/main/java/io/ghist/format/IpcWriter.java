package io.ghist.format;

import com.google.flatbuffers.FlatBufferBuilder;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Meaning;
import io.ghist.data.Unit;
import io.ghist.support.GHistException;
import io.ghist.support.Sizes;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.LargeList;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;

/**
 * Writes an Arrow IPC file straight from memory segments. Unlike Arrow's own writer it needs no
 * allocator and no JVM flag, and every byte that it writes is fixed by its input.
 */
final class IpcWriter {
  /** A column of numbers, or if {@code listSize} is not 0, of lists of that many. */
  record Spec(String name, ColumnType type, int listSize, Meaning meaning) {
    /** The size of lists that have offsets of 64 bits instead. */
    static final int VARIABLE = -1;

    Spec(String name, ColumnType type, int listSize) {
      this(name, type, listSize, Unit.NONE);
    }

    GHistException outOfRange(long value) {
      return new GHistException(
          "column '%s' has the value %d, which is no %s in this format; export to CSV"
              .formatted(name, value, meaning));
    }
  }

  /** The length of an array in a batch, and how many of its values are null. */
  record Node(long length, long nulls) {}

  private record Written(long start, int metadataBytes, long bodyBytes) {}

  private static final int ALIGNMENT = 64;
  private static final MemorySegment NOTHING = MemorySegment.ofArray(new byte[0]);

  private final Sink out;
  private final List<Spec> specs;
  private final List<Map.Entry<String, String>> metadata;
  private final List<Written> batches = new ArrayList<>();

  /** Writes the start of the file. */
  IpcWriter(Sink out, List<Spec> specs, List<Map.Entry<String, String>> metadata)
      throws IOException {
    this.out = out;
    this.specs = specs;
    this.metadata = metadata;
    out.write(IpcReader.MAGIC);
    out.padTo(8);
    FlatBufferBuilder builder = new FlatBufferBuilder();
    writeMessage(builder, MessageHeader.Schema, schema(builder, specs, metadata), 0);
  }

  /** Returns the message that would start a stream of these columns. */
  static byte[] schemaMessage(List<Spec> specs) {
    FlatBufferBuilder builder = new FlatBufferBuilder();
    return frame(builder, MessageHeader.Schema, schema(builder, specs, List.of()), 0, 0);
  }

  /** Writes a batch from one chunk per column. That of a list column holds the elements. */
  void writeBatch(long rows, List<HostColumn.Chunk> chunks) throws IOException {
    List<Node> nodes = new ArrayList<>();
    List<MemorySegment> buffers = new ArrayList<>();
    for (int i = 0; i < specs.size(); i++) {
      HostColumn.Chunk chunk = chunks.get(i);
      if (specs.get(i).listSize != 0) {
        nodes.add(new Node(rows, 0));
        buffers.add(NOTHING);
      }

      MemorySegment validity = chunk.validity() == null ? NOTHING : chunk.validity();
      nodes.add(new Node(chunk.rows(), countNulls(validity)));
      buffers.add(validity);
      buffers.addAll(IpcLayouts.buffers(specs.get(i), chunk));
    }
    beginBatch(rows, nodes, buffers.stream().map(MemorySegment::byteSize).toList());
    for (MemorySegment buffer : buffers) {
      out.write(buffer);
      endBuffer();
    }
  }

  /** Starts a batch whose buffers, of these sizes, the caller then writes to the sink and ends. */
  void beginBatch(long rows, List<Node> nodes, List<Long> sizes) throws IOException {
    FlatBufferBuilder builder = new FlatBufferBuilder();
    RecordBatch.startNodesVector(builder, nodes.size());
    nodes.reversed().forEach(node -> FieldNode.createFieldNode(builder, node.length, node.nulls));
    int nodeVector = builder.endVector();
    long bodyBytes = sizes.stream().mapToLong(IpcWriter::padded).sum();
    RecordBatch.startBuffersVector(builder, sizes.size());
    long at = bodyBytes;
    for (long size : sizes.reversed()) {
      at -= padded(size);
      Buffer.createBuffer(builder, at, size);
    }
    int header =
        RecordBatch.createRecordBatch(builder, rows, nodeVector, builder.endVector(), 0, 0);
    long start = out.position();
    writeMessage(builder, MessageHeader.RecordBatch, header, bodyBytes);
    batches.add(new Written(start, (int) (out.position() - start), bodyBytes));
  }

  void endBuffer() throws IOException {
    out.padTo(ALIGNMENT);
  }

  /** Ends the batches, and returns the bytes that must end the file. Others may go in between. */
  byte[] finish() throws IOException {
    out.write(ints(IpcReader.CONTINUATION, 0));
    FlatBufferBuilder builder = new FlatBufferBuilder();
    int schema = schema(builder, specs, metadata);
    Footer.startDictionariesVector(builder, 0);
    int dictionaries = builder.endVector();
    Footer.startRecordBatchesVector(builder, batches.size());
    for (Written batch : batches.reversed()) {
      Block.createBlock(builder, batch.start, batch.metadataBytes, batch.bodyBytes);
    }
    builder.finish(
        Footer.createFooter(
            builder, MetadataVersion.V5, schema, dictionaries, builder.endVector(), 0));
    byte[] footer = builder.sizedByteArray();
    return ByteBuffer.allocate(footer.length + Integer.BYTES + IpcReader.MAGIC.length)
        .put(footer)
        .put(ints(footer.length))
        .put(IpcReader.MAGIC)
        .array();
  }

  private void writeMessage(FlatBufferBuilder builder, byte kind, int header, long bodyBytes)
      throws IOException {
    out.write(frame(builder, kind, header, bodyBytes, out.position()));
  }

  /** Returns a message with its length, padded so that it ends aligned if written at a position. */
  private static byte[] frame(
      FlatBufferBuilder builder, byte kind, int header, long bodyBytes, long position) {
    builder.finish(Message.createMessage(builder, MetadataVersion.V5, kind, header, bodyBytes, 0));
    byte[] message = builder.sizedByteArray();
    long start = position + 2 * Integer.BYTES;
    int padded = (int) (Sizes.align(start + message.length, ALIGNMENT) - start);
    return ByteBuffer.allocate(2 * Integer.BYTES + padded)
        .put(ints(IpcReader.CONTINUATION, padded))
        .put(message)
        .array();
  }

  private static int schema(
      FlatBufferBuilder builder, List<Spec> specs, List<Map.Entry<String, String>> metadata) {
    int[] fields = specs.stream().mapToInt(spec -> field(builder, spec)).toArray();
    int[] pairs = new int[metadata.size()];
    for (int i = 0; i < pairs.length; i++) {
      int key = builder.createString(metadata.get(i).getKey());
      pairs[i] =
          KeyValue.createKeyValue(builder, key, builder.createString(metadata.get(i).getValue()));
    }
    int fieldVector = Schema.createFieldsVector(builder, fields);
    return Schema.createSchema(
        builder,
        Endianness.Little,
        fieldVector,
        Schema.createCustomMetadataVector(builder, pairs),
        0);
  }

  private static int field(FlatBufferBuilder builder, Spec spec) {
    boolean list = spec.listSize != 0;
    int[] children = list ? new int[] {field(builder, new Spec("item", spec.type, 0))} : new int[0];
    int type;
    byte kind;
    if (spec.listSize == Spec.VARIABLE) {
      LargeList.startLargeList(builder);
      type = LargeList.endLargeList(builder);
      kind = Type.LargeList;
    } else if (list) {
      type = FixedSizeList.createFixedSizeList(builder, spec.listSize);
      kind = Type.FixedSizeList;
    } else {
      IpcLayouts.Written flat = IpcLayouts.writeType(builder, spec);
      type = flat.offset();
      kind = flat.kind();
    }
    int name = builder.createString(spec.name);
    return Field.createField(
        builder, name, true, kind, type, 0, Field.createChildrenVector(builder, children), 0);
  }

  /** Takes a bitmap of whole words whose bits past the last row are set. */
  private static long countNulls(MemorySegment validity) {
    long nulls = 0;
    for (long at = 0; at < validity.byteSize(); at += Long.BYTES) {
      nulls += Long.bitCount(~validity.get(ValueLayout.JAVA_LONG_UNALIGNED, at));
    }
    return nulls;
  }

  private static long padded(long size) {
    return Sizes.align(size, ALIGNMENT);
  }

  private static byte[] ints(int... values) {
    return MemorySegment.ofArray(values).toArray(ValueLayout.JAVA_BYTE);
  }
}
