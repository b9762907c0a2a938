package io.ghist.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.hardwood.internal.reader.HardwoodContextImpl;
import dev.hardwood.internal.reader.ParquetMetadataReader;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.FileSchema;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Function;

/** One open Parquet file. It hands out row groups, and words what goes wrong with them. */
final class ParquetPart {
  private static final int MAGIC_BYTES = 4;

  private final Path path;
  private final MemorySegment bytes;
  private final Job job;
  private final HardwoodContextImpl codecs;
  private final FileSchema schema;
  private final FileMetaData footer;
  private List<ParquetField> fields;

  /** Reads the footer. */
  ParquetPart(Path path, MemorySegment bytes, HardwoodContextImpl codecs, Job job) {
    this.path = path;
    this.bytes = bytes;
    this.codecs = codecs;
    this.job = job;
    if (endsWith("PARE")) {
      throw new GHistException(path + " is encrypted Parquet; save it without encryption");
    }
    if (!endsWith("PAR1")) {
      throw new GHistException(
          path + " is truncated: its Parquet footer is missing; copy it again");
    }
    try {
      footer = ParquetMetadataReader.readMetadata(new Mapped());
      schema = ParquetMetadataReader.schemaOf(footer);
      ParquetPages.check(
          footer.rowGroups().stream().mapToLong(RowGroup::numRows).sum() == footer.numRows(),
          "the row groups do not add up to the number of rows");
      for (RowGroup group : footer.rowGroups()) {
        ParquetPages.check(
            group.numRows() >= 0 && group.columns().size() == schema.getColumnCount(),
            "a row group does not fit the schema");
      }
      fields = ParquetField.all(schema, footer.keyValueMetadata());
    } catch (IOException | RuntimeException e) {
      throw failure("its Parquet footer", e);
    }
  }

  Path path() {
    return path;
  }

  List<ParquetField> fields() {
    return fields;
  }

  List<UnevenRowNames.Heading> headings() {
    return fields.stream()
        .map(field -> new UnevenRowNames.Heading(field.name(), field.shape().type()))
        .toList();
  }

  void leaveOut(List<String> names) {
    fields = fields.stream().filter(field -> !names.contains(field.name())).toList();
  }

  /** Returns the columns that hold the row index of a pandas frame. */
  List<String> rowNames() {
    String pandas = footer.keyValueMetadata().get(PandasIndex.KEY);
    return pandas == null ? List.of() : PandasIndex.columns(pandas);
  }

  List<Group> groups() {
    return footer.rowGroups().stream()
        .filter(group -> group.numRows() > 0)
        .map(Group::new)
        .toList();
  }

  /** A row group that has rows. */
  final class Group {
    private final RowGroup group;

    private Group(RowGroup group) {
      this.group = group;
    }

    long rows() {
      return group.numRows();
    }

    ParquetField.Shape shape(int position) {
      return fields.get(position).shape();
    }

    <T> T decode(int leaf, Function<ParquetPages, T> decoder) {
      try {
        return decoder.apply(new ParquetPages(bytes, group, schema.getColumn(leaf), codecs, job));
      } catch (GHistException | CancellationException | ParquetMisfit e) {
        throw e;
      } catch (RuntimeException e) {
        throw failure("column '" + schema.getColumn(leaf).fieldPath() + "'", e);
      }
    }
  }

  private GHistException failure(String place, Exception cause) {
    // The library refuses encryption, unknown codecs and absent codec libraries in this way.
    return new GHistException(
        cause instanceof UnsupportedOperationException
            ? "cannot read " + path + ": " + cause.getMessage()
            : path + " is damaged: " + place + " cannot be decoded; copy it again",
        cause);
  }

  private boolean endsWith(String magic) {
    long at = bytes.byteSize() - MAGIC_BYTES;
    return at >= MAGIC_BYTES
        && bytes.asSlice(at).mismatch(MemorySegment.ofArray(magic.getBytes(US_ASCII))) < 0;
  }

  private final class Mapped implements dev.hardwood.InputFile {
    @Override
    public void open() {}

    @Override
    public ByteBuffer readRange(long offset, int length) {
      return bytes.asSlice(offset, length).asByteBuffer();
    }

    @Override
    public long length() {
      return bytes.byteSize();
    }

    @Override
    public String name() {
      return path.toString();
    }

    @Override
    public void close() {}
  }
}
