package io.ghist.format;

import static java.util.Objects.checkIndex;
import static java.util.Objects.requireNonNull;

import io.ghist.data.HostColumn;
import java.lang.foreign.MemorySegment;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.flatbuf.UnionMode;

/** Walks the fields of one record batch, whose nodes and buffers lie in one flat list each. */
final class BatchCursor {
  private static final int MAX_NESTING = 64;

  private final IpcReader.Batch batch;
  private int node;
  private int buffer;
  private int view;

  BatchCursor(IpcReader.Batch batch) {
    this.batch = batch;
  }

  /** Reads the next field, which holds plain numbers of so many bytes. */
  HostColumn.Chunk next(int bytes) {
    HostColumn.Chunk chunk = flat();
    MemorySegment validity = chunk.validity();
    if (chunk.rows() != batch.header().length()
        || chunk.rows() < 0
        || chunk.rows() > chunk.values().byteSize() / bytes
        || (validity != null && validity.byteSize() < Math.ceilDiv(chunk.rows(), Byte.SIZE))) {
      throw new IllegalArgumentException("a column's length is not its batch's or its buffers'");
    }
    return chunk;
  }

  /** Reads the next field, which holds maps from numbers to numbers. */
  MapColumn.Chunk nextMap() {
    HostColumn.Chunk maps = next(Integer.BYTES);
    // The struct around a key and its value is never null.
    node++;
    buffer++;
    return new MapColumn.Chunk(maps, flat(), flat());
  }

  private HostColumn.Chunk flat() {
    HostColumn.Chunk chunk = batch.chunk(node, buffer);
    node++;
    buffer += 2;
    return chunk;
  }

  /** Passes over the next field, of any type. */
  void skip(Field field) {
    skip(field, 0);
  }

  private void skip(Field field, int depth) {
    checkIndex(depth, MAX_NESTING);
    checkIndex(node++, batch.header().nodesLength());
    if (field.dictionary() != null) {
      buffer += 2;
      return;
    }
    buffer += ownBuffers(field);
    for (int i = 0; i < field.childrenLength(); i++) {
      skip(field.children(i), depth + 1);
    }
  }

  /** Checks that the schema accounted for everything, so that no column read another's buffers. */
  void checkEnd() {
    if (node != batch.header().nodesLength() || buffer != batch.header().buffersLength()) {
      throw new IllegalArgumentException("a batch does not match the schema");
    }
  }

  private int ownBuffers(Field field) {
    return switch (field.typeType()) {
      case Type.Null, Type.RunEndEncoded -> 0;
      case Type.Struct_, Type.FixedSizeList -> 1;
      case Type.Binary,
          Type.Utf8,
          Type.LargeBinary,
          Type.LargeUtf8,
          Type.ListView,
          Type.LargeListView ->
          3;
      case Type.BinaryView, Type.Utf8View -> {
        int index = checkIndex(view++, batch.header().variadicBufferCountsLength());
        yield 2 + Math.toIntExact(batch.header().variadicBufferCounts(index));
      }
      case Type.Union -> {
        boolean dense = ((Union) requireNonNull(field.type(new Union()))).mode() == UnionMode.Dense;
        yield (dense ? 2 : 1) + (batch.version() < MetadataVersion.V5 ? 1 : 0);
      }
      default -> 2;
    };
  }
}
