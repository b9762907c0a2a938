package io.ghist.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.compress.v3.Compressor;
import io.airlift.compress.v3.lz4.Lz4JavaCompressor;
import io.airlift.compress.v3.zstd.ZstdJavaCompressor;
import io.ghist.data.Categories;
import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.support.Memory;
import io.ghist.testing.ArrowData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.AbstractCompressionCodec;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Makes vectors with Arrow's library, and reads them in every way that ghist offers. */
final class ArrowSamples implements AutoCloseable {
  private final Path folder;
  private final BufferAllocator allocator = new RootAllocator();
  private final List<FieldVector> vectors = new ArrayList<>();
  private final DictionaryProvider.MapDictionaryProvider dictionaries =
      new DictionaryProvider.MapDictionaryProvider();

  ArrowSamples(Path folder) {
    this.folder = folder;
  }

  FieldVector vector(Field field) {
    FieldVector vector = field.createVector(allocator);
    vectors.add(vector);
    vector.allocateNew();
    return vector;
  }

  /** Makes a vector named x of texts or integers. */
  FieldVector vector(ArrowType type, Object... cells) {
    return fill(vector(Field.nullable("x", type)), cells);
  }

  /** Makes a vector named x of positions in a new dictionary. */
  FieldVector coded(FieldVector values, boolean ordered, int bits, Object... positions) {
    ArrowType.Int type = new ArrowType.Int(bits, true);
    DictionaryEncoding encoding = new DictionaryEncoding(vectors.size(), ordered, type);
    dictionaries.put(new Dictionary(values, encoding));
    return fill(vector(new Field("x", new FieldType(true, type, encoding), null)), positions);
  }

  static FieldVector fill(FieldVector vector, Object... cells) {
    for (int row = 0; row < cells.length; row++) {
      switch (cells[row]) {
        case null -> vector.setNull(row);
        case String text ->
            ((VariableWidthFieldVector) vector).setSafe(row, text.getBytes(StandardCharsets.UTF_8));
        case byte[] bytes -> ((VariableWidthFieldVector) vector).setSafe(row, bytes);
        default ->
            ((BaseIntVector) vector)
                .setWithPossibleTruncate(row, ((Number) cells[row]).longValue());
      }
    }
    vector.setValueCount(cells.length);
    return vector;
  }

  /** Returns the text of a batch, which must be the same however it is read. */
  String read(VectorSchemaRoot batch, String... ignored) throws IOException {
    ReadOptions options = ignoring(ignored);
    String text = text(ArrowVectors.open(batch, dictionaries, options));
    for (CodecType codec : CodecType.values()) {
      for (String name : List.of("all.arrow", "all.stream")) {
        Path file = write(name, codec, batch);
        assertThat(text(TableFiles.open(List.of(file), options)))
            .as("%s as %s", name, codec)
            .isEqualTo(text);
        if (codec == CodecType.NO_COMPRESSION) {
          assertThat(drain(file, options)).as("a reader of %s", name).isEqualTo(text);
        }
      }
    }
    return text;
  }

  String read(FieldVector vector) throws IOException {
    return read(VectorSchemaRoot.of(vector));
  }

  String drain(Path file, ReadOptions options) throws IOException {
    try (ArrowReader reader = ArrowData.reader(file, allocator)) {
      return text(ArrowVectors.drain(reader, options));
    }
  }

  Path write(String name, FieldVector vector) throws IOException {
    return write(name, CodecType.NO_COMPRESSION, VectorSchemaRoot.of(vector));
  }

  Path write(String name, CodecType codec, VectorSchemaRoot batch) throws IOException {
    Path file = folder.resolve(name);
    Optional<Integer> level = Optional.empty();
    try (WritableByteChannel out = Channels.newChannel(Files.newOutputStream(file));
        ArrowWriter writer =
            name.endsWith(".stream")
                ? new ArrowStreamWriter(
                    batch, dictionaries, out, IpcOption.DEFAULT, new Codecs(), codec, level)
                : new ArrowFileWriter(
                    batch,
                    dictionaries,
                    out,
                    Map.of(),
                    IpcOption.DEFAULT,
                    new Codecs(),
                    codec,
                    level)) {
      writer.writeBatch();
    }
    return file;
  }

  static ReadOptions ignoring(String... names) {
    return new ReadOptions(
        Set.of(names), Set.of(), null, Set.of(), Map.of(), 2, _ -> {}, Memory.MACHINE);
  }

  /** Closes a table and returns its columns, as in "x: 1, -, 3; y is Struct". */
  static String text(OpenTable open) {
    try (open) {
      Table table = open.table();
      List<String> columns = new ArrayList<>();
      for (Column column : table.columns()) {
        String order =
            column.meaning() instanceof Categories categories && categories.ordered()
                ? " " + categories.texts()
                : "";
        columns.add(column.name() + order + ": " + cells((HostColumn) column));
      }
      for (Table.Unreadable column : table.unreadable()) {
        columns.add(
            column.problem() == null
                ? column.name() + " is " + column.type()
                : column.problem().substring(table.source().length() + 2));
      }
      table.marks().rowNames().forEach(name -> columns.add(name + " names the rows"));
      return String.join("; ", columns);
    }
  }

  private static String cells(HostColumn column) {
    return LongStream.range(0, column.rows())
        .mapToObj(column::getText)
        .map(text -> text == null ? "-" : text)
        .collect(Collectors.joining(", "));
  }

  @Override
  public void close() {
    vectors.forEach(FieldVector::close);
    allocator.close();
  }

  private static final class Codecs implements CompressionCodec.Factory {
    @Override
    public CompressionCodec createCodec(CodecType type) {
      return type == CodecType.NO_COMPRESSION ? NoCompressionCodec.INSTANCE : new Packer(type);
    }

    @Override
    public CompressionCodec createCodec(CodecType type, int level) {
      return createCodec(type);
    }
  }

  private static final class Packer extends AbstractCompressionCodec {
    /** The magic number, independent blocks of up to 4 MB, and the checksum of those flags. */
    private static final byte[] LZ4_HEADER = {0x04, 0x22, 0x4D, 0x18, 0x60, 0x70, 0x73};

    private final CodecType type;

    Packer(CodecType type) {
      this.type = type;
    }

    @Override
    protected ArrowBuf doCompress(BufferAllocator allocator, ArrowBuf plain) {
      byte[] bytes = new byte[(int) plain.writerIndex()];
      plain.getBytes(0, bytes);
      byte[] packed =
          type == CodecType.ZSTD ? pack(new ZstdJavaCompressor(), bytes) : lz4Frame(bytes);
      ArrowBuf result = allocator.buffer(8L + packed.length);
      result.setBytes(8, packed);
      return result.writerIndex(8L + packed.length);
    }

    private static byte[] lz4Frame(byte[] bytes) {
      byte[] block = pack(new Lz4JavaCompressor(), bytes);
      ByteBuffer frame = ByteBuffer.allocate(LZ4_HEADER.length + block.length + 8);
      return frame.order(LITTLE_ENDIAN).put(LZ4_HEADER).putInt(block.length).put(block).array();
    }

    private static byte[] pack(Compressor compressor, byte[] bytes) {
      byte[] out = new byte[compressor.maxCompressedLength(bytes.length)];
      return Arrays.copyOf(out, compressor.compress(bytes, 0, bytes.length, out, 0, out.length));
    }

    @Override
    protected ArrowBuf doDecompress(BufferAllocator allocator, ArrowBuf packed) {
      throw new UnsupportedOperationException();
    }

    @Override
    public CodecType getCodecType() {
      return type;
    }
  }
}
