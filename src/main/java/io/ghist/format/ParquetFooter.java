package io.ghist.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.hardwood.internal.thrift.FileMetaDataWriter;
import dev.hardwood.internal.thrift.RowGroupWriter;
import dev.hardwood.internal.thrift.ThriftCompactConstants.ElementType;
import dev.hardwood.internal.thrift.ThriftCompactWriter;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnOrder;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.writer.ParquetFileWriter;
import io.ghist.support.GHistException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The footer of an exported Parquet file. */
final class ParquetFooter {
  private static final int FORMAT_VERSION = 1;

  private final List<IpcWriter.Spec> columns;

  /**
   * Kept serialized, since a wide table has millions of chunks and their objects are far larger.
   */
  private final List<byte[]> groups = new ArrayList<>();

  private long rows;

  ParquetFooter(List<IpcWriter.Spec> columns) {
    this.columns = columns;
  }

  void addRowGroup(List<ColumnChunk> chunks, int groupRows) {
    long bytes = chunks.stream().mapToLong(chunk -> chunk.metaData().totalUncompressedSize()).sum();
    ThriftCompactWriter thrift = new ThriftCompactWriter();
    RowGroupWriter.write(thrift, new RowGroup(chunks, bytes, groupRows));
    groups.add(thrift.toByteArray());
    rows += groupRows;
  }

  /** Writes the footer and then its length. */
  void write(Sink out) throws IOException {
    Frame frame = new Frame();
    FileMetaDataWriter.write(frame, withoutRowGroups());
    MemorySegment bytes = MemorySegment.ofArray(frame.toByteArray());
    long start = out.position();
    out.write(bytes.asSlice(0, frame.gap));
    for (byte[] group : groups) {
      out.write(group);
    }
    out.write(bytes.asSlice(frame.gap));
    long length = out.position() - start;
    if (length > Integer.MAX_VALUE) {
      throw new GHistException(
          "the Parquet footer would take "
              + length
              + " bytes, but must be below 2 GiB; export to Arrow");
    }
    out.write(ByteBuffer.allocate(Integer.BYTES).order(LITTLE_ENDIAN).putInt((int) length).array());
  }

  /** The Arrow schema goes along, as only that can tell durations and seconds. */
  private FileMetaData withoutRowGroups() {
    return new FileMetaData(
        FORMAT_VERSION,
        ParquetEncoder.schema(columns).toSchemaElements(),
        rows,
        List.of(),
        Map.of(ArrowHint.KEY, Base64.getEncoder().encodeToString(IpcWriter.schemaMessage(columns))),
        ParquetFileWriter.DEFAULT_CREATED_BY,
        Collections.nCopies(columns.size(), ColumnOrder.TYPE_DEFINED_ORDER));
  }

  /** Leaves a gap for the row groups in place of their list, which is the only empty one. */
  private final class Frame extends ThriftCompactWriter {
    private int gap;

    @Override
    public void writeListBegin(int count, ElementType type) {
      if (count > 0) {
        super.writeListBegin(count, type);
      } else {
        super.writeListBegin(groups.size(), type);
        gap = size();
      }
    }
  }
}
