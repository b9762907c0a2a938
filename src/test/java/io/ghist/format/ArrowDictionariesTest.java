package io.ghist.format;

import static io.ghist.format.ArrowSamples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.support.GHistException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowDictionariesTest {
  private static final ArrowType INT = MinorType.INT.getType();
  private static final ArrowType UTF8 = MinorType.VARCHAR.getType();

  @TempDir Path folder;
  private ArrowSamples arrow;

  @BeforeEach
  void open() {
    arrow = new ArrowSamples(folder);
  }

  @AfterEach
  void close() {
    arrow.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 16, 32, 64})
  void valuesMayBeNullOrRepeated(int bits) throws IOException {
    FieldVector values = arrow.vector(UTF8, "b", null, "a", "b");
    assertThat(arrow.read(arrow.coded(values, false, bits, 3, null, 1, 2, 0)))
        .isEqualTo("x: b, -, -, a, b");
  }

  @Test
  void numbersBecomeTexts() throws IOException {
    Float8Vector values = (Float8Vector) arrow.vector(MinorType.FLOAT8.getType());
    double[] numbers = {3, 0.5, -0.0, 1e10, Double.NaN, Double.POSITIVE_INFINITY};
    for (int i = 0; i < numbers.length; i++) {
      values.set(i, numbers[i]);
    }
    values.setValueCount(numbers.length);
    assertThat(arrow.read(arrow.coded(values, false, 8, 0, 1, 2, 3, 4, 5)))
        .isEqualTo("x: 3, 0.5, 0, 10000000000, -, Infinity");
    assertThat(arrow.read(arrow.coded(arrow.vector(INT, 10, 9), true, 8, 1)))
        .isEqualTo("x [10, 9]: 9");
  }

  @Test
  void orderedDictionariesMergeInAnyOrder() throws IOException {
    Path a = ordered("a", "low", "high");
    Path b = ordered("b", "none", "low", "mid", "high");
    Path c = ordered("c", "mid", "above");
    String order = "x [none, low, mid, above, high]: ";
    assertThat(text(TableFiles.open(List.of(a, b, c)))).isEqualTo(order + "low, none, mid");
    assertThat(text(TableFiles.open(List.of(c, b, a)))).isEqualTo(order + "mid, none, low");
  }

  @Test
  void contradictingOrdersSpoilTheColumn() throws IOException {
    List<Path> files = List.of(ordered("a", "low", "high", "a"), ordered("b", "high", "low"));
    assertThat(text(TableFiles.open(files)))
        .contains("column 'x'", "'high' both before and after 'low'", "--ignore");
  }

  @Test
  void anOrderedPartDoesNotJoinPlainText() throws IOException {
    List<Path> files = List.of(ordered("a", "low"), arrow.write("b", arrow.vector(UTF8, "low")));
    assertThatThrownBy(() -> TableFiles.open(files))
        .hasMessageContainingAll("b has text column 'x'", "a has ordered dictionary column 'x'");
  }

  @Test
  void aStreamMayExtendAndReplaceItsDictionary() throws IOException {
    Path file = folder.resolve("changing.stream");
    FieldType type = new FieldType(true, UTF8, new DictionaryEncoding(0, false, null));
    try (WriteChannel out = new WriteChannel(Channels.newChannel(Files.newOutputStream(file)))) {
      MessageSerializer.serialize(out, new Schema(List.of(new Field("x", type, null))));
      dictionary(out, false, "a", "b");
      rows(out, 1, 0);
      rows(out, 0);
      dictionary(out, true, "c");
      rows(out, 2, 1);
      dictionary(out, false, "z", "y", "a");
      rows(out, 0, 2);
      ArrowStreamWriter.writeEndOfStream(out, IpcOption.DEFAULT);
    }
    assertThat(text(TableFiles.open(file)))
        .isEqualTo(arrow.drain(file, ReadOptions.defaults()))
        .isEqualTo("x: b, a, a, c, b, z, a");
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 1, 1L << 32})
  void aPositionOutsideTheDictionaryIsDamage(long position) throws IOException {
    Path file = arrow.write("bad", arrow.coded(arrow.vector(UTF8, "a"), false, 64, position));
    assertThatThrownBy(() -> TableFiles.open(file))
        .isInstanceOf(GHistException.class)
        .hasMessageContainingAll("bad is damaged", "column 'x'");
  }

  @Test
  void positionsWithoutTheirDictionaryAreNotTakenForNumbers() {
    FieldVector vector = arrow.coded(arrow.vector(UTF8, "a"), false, 8, 0);
    assertThat(text(ArrowVectors.open(VectorSchemaRoot.of(vector))))
        .contains("column 'x' comes without its dictionary", "DictionaryProvider");
  }

  /** Writes one row, which has the first of the values. */
  private Path ordered(String name, Object... values) throws IOException {
    return arrow.write(name, arrow.coded(arrow.vector(UTF8, values), true, 8, 0));
  }

  private void dictionary(WriteChannel out, boolean delta, Object... values) throws IOException {
    try (ArrowDictionaryBatch batch =
        new ArrowDictionaryBatch(0, unload(arrow.vector(UTF8, values)), delta)) {
      MessageSerializer.serialize(out, batch);
    }
  }

  private void rows(WriteChannel out, Object... positions) throws IOException {
    try (ArrowRecordBatch batch = unload(arrow.vector(INT, positions))) {
      MessageSerializer.serialize(out, batch);
    }
  }

  private static ArrowRecordBatch unload(FieldVector vector) {
    return new VectorUnloader(VectorSchemaRoot.of(vector)).getRecordBatch();
  }
}
