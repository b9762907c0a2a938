package io.ghist.format;

import static dev.hardwood.metadata.RepetitionType.OPTIONAL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hardwood.InMemoryOutputFile;
import dev.hardwood.InputFile;
import dev.hardwood.OutputFile;
import dev.hardwood.Validity;
import dev.hardwood.internal.reader.ParquetMetadataReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ColumnBatch;
import dev.hardwood.writer.ParquetFileWriter;
import dev.hardwood.writer.WriterConfig;
import io.ghist.data.Categories;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Unit;
import io.ghist.support.GHistException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;

/** Maps exported columns to Parquet's types, and has Hardwood encode a column of any of them. */
final class ParquetEncoder {
  private static final long SECOND = 1_000_000_000;

  private ParquetEncoder() {}

  static FileSchema schema(List<IpcWriter.Spec> columns) {
    FileSchema.Builder builder = FileSchema.builder("schema");
    columns.forEach(column -> declare(builder, column));
    return builder.build();
  }

  /** Hardwood writes only whole files, so the chunk is cut out of one that is written in memory. */
  static ParquetChunk encode(IpcWriter.Spec column, HostColumn.Chunk cells) {
    try {
      ByteBuffer file = file(column, cells);
      List<RowGroup> groups = ParquetMetadataReader.readMetadata(InputFile.of(file)).rowGroups();
      if (groups.size() != 1) {
        throw new GHistException(
            "column '" + column.name() + "' has too much text for a Parquet row group");
      }
      ColumnChunk chunk = groups.getFirst().columns().getFirst();
      MemorySegment pages =
          MemorySegment.ofBuffer(file)
              .asSlice(chunk.chunkStartOffset(), chunk.metaData().totalCompressedSize());
      return new ParquetChunk(pages, chunk.metaData());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ByteBuffer file(IpcWriter.Spec column, HostColumn.Chunk cells) throws IOException {
    FileSchema schema = schema(List.of(column));
    WriterConfig config =
        WriterConfig.builder()
            .codec(CompressionCodec.SNAPPY)
            .rowGroupBufferTargetBytes(Integer.MAX_VALUE)
            .build();
    InMemoryOutputFile file = OutputFile.inMemory();
    try (ParquetFileWriter writer = ParquetFileWriter.create(file, schema, config)) {
      writer
          .columnWriter()
          .writeBatch(target -> add(target, column, schema.getColumn(0).type(), cells));
    }
    return file.buffer();
  }

  private static void declare(FileSchema.Builder schema, IpcWriter.Spec column) {
    String name = column.name();
    switch (column.meaning()) {
      case Categories _ ->
          schema.addColumn(name, PhysicalType.BYTE_ARRAY, OPTIONAL, LogicalType.string());
      case Unit.NONE -> declareNumbers(schema, name, column.type());
      case Unit.BOOLEAN -> schema.addColumn(name, PhysicalType.BOOLEAN, OPTIONAL);
      case Unit.DATE -> schema.addColumn(name, PhysicalType.INT32, OPTIONAL, LogicalType.date());
      case Unit unit when unit.kind() == Unit.Kind.DURATION ->
          schema.addColumn(name, PhysicalType.INT64, OPTIONAL);
      case Unit unit ->
          schema.addColumn(
              name,
              IpcLayouts.isNarrow(unit) ? PhysicalType.INT32 : PhysicalType.INT64,
              OPTIONAL,
              unit.kind() == Unit.Kind.TIME
                  ? LogicalType.time(false, step(unit))
                  : LogicalType.timestamp(false, step(unit)));
    }
  }

  private static void declareNumbers(FileSchema.Builder schema, String name, ColumnType type) {
    switch (type) {
      case FLOAT16 ->
          schema.addColumn(
              name,
              PhysicalType.FIXED_LEN_BYTE_ARRAY,
              OPTIONAL,
              Short.BYTES,
              LogicalType.float16());
      case FLOAT32 -> schema.addColumn(name, PhysicalType.FLOAT, OPTIONAL);
      case FLOAT64 -> schema.addColumn(name, PhysicalType.DOUBLE, OPTIONAL);
      default -> {
        int bits = type.bytes() * Byte.SIZE;
        schema.addColumn(
            name,
            bits == Long.SIZE ? PhysicalType.INT64 : PhysicalType.INT32,
            OPTIONAL,
            LogicalType.intType(bits, type == IpcTypes.integer(bits, true)));
      }
    }
  }

  private static LogicalType.TimeUnit step(Unit unit) {
    return switch ((int) unit.nanoseconds()) {
      case 1 -> LogicalType.TimeUnit.NANOS;
      case 1_000 -> LogicalType.TimeUnit.MICROS;
      default -> LogicalType.TimeUnit.MILLIS;
    };
  }

  private static void add(
      ColumnBatch target, IpcWriter.Spec column, PhysicalType type, HostColumn.Chunk chunk) {
    MemorySegment bitmap = chunk.validity();
    Validity validity =
        bitmap == null ? Validity.NO_NULLS : Validity.of(bitmap.toArray(JAVA_LONG_UNALIGNED));
    Span values = new Span(column.type(), chunk.values());
    int rows = (int) chunk.rows();
    switch (type) {
      case FLOAT -> target.floats(0, values.bytes().toArray(JAVA_FLOAT_UNALIGNED), validity);
      case DOUBLE -> target.doubles(0, values.bytes().toArray(JAVA_DOUBLE_UNALIGNED), validity);
      case INT32 -> target.ints(0, ints(column, values), validity);
      case INT64 -> target.longs(0, longs(column, values), validity);
      case BOOLEAN -> {
        boolean[] booleans = new boolean[rows];
        for (int row = 0; row < rows; row++) {
          booleans[row] = values.get(row) != 0;
        }
        target.booleans(0, booleans, validity);
      }
      case BYTE_ARRAY -> {
        List<String> texts = ((Categories) column.meaning()).texts();
        byte[][] encoded = new byte[rows][];
        for (int row = 0; row < rows; row++) {
          String text = validity.isNull(row) ? "" : texts.get((int) values.get(row));
          encoded[row] = text.getBytes(UTF_8);
        }
        target.bytes(0, encoded, validity);
      }
      default -> {
        byte[][] halves = new byte[rows][];
        for (int row = 0; row < rows; row++) {
          halves[row] = values.slice(row, 1).bytes().toArray(JAVA_BYTE);
        }
        target.fixed(0, halves, validity);
      }
    }
  }

  private static int[] ints(IpcWriter.Spec column, Span values) {
    int[] ints = new int[(int) values.size()];
    long[] longs = longs(column, values);
    for (int row = 0; row < ints.length; row++) {
      ints[row] = (int) longs[row];
      if (ints[row] != longs[row] && column.meaning() != Unit.NONE) {
        throw column.outOfRange(values.get(row));
      }
    }
    return ints;
  }

  /** Turns the seconds of times and timestamps into milliseconds, Parquet's longest step. */
  private static long[] longs(IpcWriter.Spec column, Span values) {
    Unit unit = (Unit) column.meaning();
    long factor = unit.nanoseconds() == SECOND && unit.kind() != Unit.Kind.DURATION ? 1_000 : 1;
    long[] longs = new long[(int) values.size()];
    for (int row = 0; row < longs.length; row++) {
      long value = values.get(row);
      longs[row] = value * factor;
      boolean beyondDay =
          unit.kind() == Unit.Kind.TIME
              && (value < 0 || value >= Unit.DATE.nanoseconds() / unit.nanoseconds());
      if (beyondDay || (factor != 1 && longs[row] / factor != value)) {
        throw column.outOfRange(value);
      }
    }
    return longs;
  }
}
