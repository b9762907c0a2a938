package io.ghist.format;

import static java.util.Objects.checkIndex;
import static java.util.Objects.requireNonNull;

import io.ghist.support.Job;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.flatbuf.UnionMode;

/** Walks the fields of one record batch, whose nodes and buffers lie in one flat list each. */
final class BatchCursor {
  private final IpcReader.Batch batch;
  private final IpcDictionaries dictionaries;
  private final Job job;
  private int node;
  private int buffer;
  private int view;

  BatchCursor(IpcReader.Batch batch, IpcDictionaries dictionaries, Job job) {
    this.job = job;
    this.batch = batch;
    this.dictionaries = dictionaries;
  }

  /** Finds the next field's buffers, without reading them. */
  ArrowArray next(ArrowKind kind) {
    ArrowArray array = array(kind);
    if (array.rows() != batch.header().length()) {
      throw new IllegalArgumentException("a column's length is not its batch's");
    }
    return array;
  }

  private ArrowArray array(ArrowKind kind) {
    FieldNode field = batch.header().nodes(checkIndex(node++, batch.header().nodesLength()));
    long rows = checkIndex(field.length(), Long.MAX_VALUE);
    int count = kind.buffers() + (kind instanceof ArrowKind.StringViews ? viewBuffers() : 0);
    List<MemorySegment> buffers = new ArrayList<>(kind.buffers());
    for (int i = 0; i < count; i++) {
      buffers.add(batch.buffer(buffer++));
    }
    List<ArrowArray> children = new ArrayList<>();
    for (ArrowKind child : kind.children()) {
      children.add(array(child));
    }
    List<ArrowArray> dictionary =
        kind instanceof ArrowKind.Coded coded ? dictionaries.get(coded.id()) : List.of();
    return new ArrowArray(
        kind, rows, field.nullCount() != 0, buffers, batch.codec(), children, dictionary, job);
  }

  private int viewBuffers() {
    int index = checkIndex(view++, batch.header().variadicBufferCountsLength());
    return (int)
        checkIndex(batch.header().variadicBufferCounts(index), batch.header().buffersLength());
  }

  /** Passes over the next field, of any type. */
  void skip(Field field) {
    skip(field, 0);
  }

  private void skip(Field field, int depth) {
    checkIndex(depth, ArrowKinds.MAX_NESTING);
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
      case Type.BinaryView, Type.Utf8View -> 2 + viewBuffers();
      case Type.Union -> {
        boolean dense = ((Union) requireNonNull(field.type(new Union()))).mode() == UnionMode.Dense;
        yield (dense ? 2 : 1) + (batch.version() < MetadataVersion.V5 ? 1 : 0);
      }
      default -> 2;
    };
  }
}
