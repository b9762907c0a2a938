package io.ghist.format;

import static dev.hardwood.metadata.RepetitionType.OPTIONAL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hardwood.OutputFile;
import dev.hardwood.Validity;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ColumnBatch;
import dev.hardwood.writer.ParquetFileWriter;
import dev.hardwood.writer.WriterConfig;
import io.ghist.data.Categories;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Unit;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;

/** Exports to Parquet. The Arrow schema goes along, as only that can tell durations and seconds. */
final class ParquetTableWriter implements IndexExport.Writer {
  private static final long SECOND = 1_000_000_000;

  private final List<IpcWriter.Spec> columns;
  private final FileSchema schema;
  private final ParquetFileWriter parquet;

  ParquetTableWriter(Sink out, List<IpcWriter.Spec> columns) throws IOException {
    this.columns = columns;
    FileSchema.Builder builder = FileSchema.builder("schema");
    columns.forEach(column -> declare(builder, column));
    schema = builder.build();
    WriterConfig config = WriterConfig.builder().codec(CompressionCodec.SNAPPY).build();
    parquet = ParquetFileWriter.create(new Output(out), schema, config);
    parquet.keyValueMetadata(
        ArrowHint.KEY, Base64.getEncoder().encodeToString(IpcWriter.schemaMessage(columns)));
  }

  @Override
  public IndexExport.Output prepare(ExportBatch batch) {
    return () ->
        parquet
            .columnWriter()
            .writeBatch(
                target -> {
                  for (int i = 0; i < columns.size(); i++) {
                    add(target, i, batch.chunk(i));
                  }
                });
  }

  @Override
  public void finish() throws IOException {
    parquet.close();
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

  private void add(ColumnBatch target, int index, HostColumn.Chunk chunk) {
    IpcWriter.Spec column = columns.get(index);
    MemorySegment bitmap = chunk.validity();
    Validity validity =
        bitmap == null ? Validity.NO_NULLS : Validity.of(bitmap.toArray(JAVA_LONG_UNALIGNED));
    Span values = new Span(column.type(), chunk.values());
    int rows = (int) chunk.rows();
    switch (schema.getColumn(index).type()) {
      case FLOAT -> target.floats(index, values.bytes().toArray(JAVA_FLOAT_UNALIGNED), validity);
      case DOUBLE -> target.doubles(index, values.bytes().toArray(JAVA_DOUBLE_UNALIGNED), validity);
      case INT32 -> target.ints(index, ints(column, values), validity);
      case INT64 -> target.longs(index, longs(column, values), validity);
      case BOOLEAN -> {
        boolean[] booleans = new boolean[rows];
        for (int row = 0; row < rows; row++) {
          booleans[row] = values.get(row) != 0;
        }
        target.booleans(index, booleans, validity);
      }
      case BYTE_ARRAY -> {
        List<String> texts = ((Categories) column.meaning()).texts();
        byte[][] encoded = new byte[rows][];
        for (int row = 0; row < rows; row++) {
          String text = validity.isNull(row) ? "" : texts.get((int) values.get(row));
          encoded[row] = text.getBytes(UTF_8);
        }
        target.bytes(index, encoded, validity);
      }
      default -> {
        byte[][] halves = new byte[rows][];
        for (int row = 0; row < rows; row++) {
          halves[row] = values.slice(row, 1).bytes().toArray(JAVA_BYTE);
        }
        target.fixed(index, halves, validity);
      }
    }
  }

  private static int[] ints(IpcWriter.Spec column, Span values) {
    int[] ints = new int[(int) values.size()];
    if (column.type() == ColumnType.UINT8 && column.meaning() == Unit.NONE) {
      // Nearly all cells are such bins.
      byte[] bytes = values.bytes().toArray(JAVA_BYTE);
      for (int row = 0; row < ints.length; row++) {
        ints[row] = bytes[row] & 0xFF;
      }
      return ints;
    }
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

  /** {@link AtomicFile} creates, closes and discards the file. */
  private record Output(Sink out) implements OutputFile {
    @Override
    public void create() {}

    @Override
    public void write(ByteBuffer bytes) throws IOException {
      out.write(MemorySegment.ofBuffer(bytes));
      bytes.position(bytes.limit());
    }

    @Override
    public long position() {
      return out.position();
    }

    @Override
    public void close() {}

    @Override
    public void discard() {}
  }
}
