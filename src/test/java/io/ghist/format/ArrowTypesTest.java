package io.ghist.format;

import static io.ghist.format.ArrowSamples.fill;
import static io.ghist.format.ArrowSamples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.data.Unit;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.extension.OpaqueType;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class ArrowTypesTest {
  private static final ArrowType INT = MinorType.INT.getType();
  private static final ArrowType UTF8 = MinorType.VARCHAR.getType();
  private static final ArrowType NULL = MinorType.NULL.getType();

  private ArrowSamples arrow;

  @BeforeEach
  void open(@TempDir Path folder) {
    arrow = new ArrowSamples(folder);
  }

  @AfterEach
  void close() {
    arrow.close();
  }

  @Test
  void booleans() throws IOException {
    BitVector bits = (BitVector) arrow.vector(MinorType.BIT.getType());
    IntStream.range(0, 2049).forEach(row -> bits.setSafe(row, ((row / 8) >> (row % 8)) & 1));
    bits.setValueCount(2050);
    assertThat(arrow.read(bits))
        .isEqualTo("x: " + cells(2049, row -> (((row / 8) >> (row % 8)) & 1) == 1) + ", -");
  }

  @ParameterizedTest
  @CsvSource({"128, 0", "128, 2", "128, 22", "128, 23", "128, -3", "256, 4", "256, 60"})
  void decimalsAreRoundedCorrectly(int bits, int scale) throws IOException {
    Random random = new Random(scale);
    FieldVector vector = arrow.vector(new ArrowType.Decimal(bits == 128 ? 38 : 76, scale, bits));
    List<BigDecimal> values = new ArrayList<>();
    for (int row = 0; row < 500; row++) {
      BigInteger digits = new BigInteger(row % (bits - 8), random);
      values.add(new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale));
      if (vector instanceof DecimalVector narrow) {
        narrow.setSafe(row, values.getLast());
      } else {
        ((Decimal256Vector) vector).setSafe(row, values.getLast());
      }
    }
    vector.setValueCount(501);
    assertThat(arrow.read(vector))
        .isEqualTo(
            "x: " + cells(500, row -> Double.parseDouble(values.get(row).toString())) + ", -");
  }

  static Stream<Arguments> times() {
    return Stream.of(
        arguments(MinorType.DATEDAY.getType(), Unit.DATE),
        arguments(MinorType.DATEMILLI.getType(), Unit.TIMESTAMP_MS),
        arguments(MinorType.TIMESEC.getType(), Unit.TIME_S),
        arguments(MinorType.TIMEMILLI.getType(), Unit.TIME_MS),
        arguments(MinorType.TIMEMICRO.getType(), Unit.TIME_US),
        arguments(MinorType.TIMENANO.getType(), Unit.TIME_NS),
        arguments(MinorType.TIMESTAMPSEC.getType(), Unit.TIMESTAMP_S),
        arguments(new ArrowType.Timestamp(TimeUnit.NANOSECOND, "Asia/Tokyo"), Unit.TIMESTAMP_NS),
        arguments(new ArrowType.Duration(TimeUnit.MICROSECOND), Unit.DURATION_US));
  }

  @ParameterizedTest
  @MethodSource
  void times(ArrowType type, Unit unit) throws IOException {
    BaseFixedWidthVector vector = (BaseFixedWidthVector) arrow.vector(type);
    vector.getDataBuffer().setInt(vector.getTypeWidth(), 12_345);
    BitVectorHelper.setBit(vector.getValidityBuffer(), 1);
    vector.setValueCount(2);
    assertThat(arrow.read(vector)).isEqualTo("x: -, " + unit.format(12_345));
    HostColumn column =
        (HostColumn) ArrowVectors.view(VectorSchemaRoot.of(vector)).columns().getFirst();
    assertThat(column.meaning()).isEqualTo(unit);
    assertThat(column.chunks().getFirst().values().address())
        .isEqualTo(vector.getDataBufferAddress());
  }

  @Test
  void theNullTypeIsAllMissing() throws IOException {
    assertThat(arrow.read(arrow.vector(NULL, null, null))).isEqualTo("x: -, -");
  }

  @ParameterizedTest
  @EnumSource(names = {"VARCHAR", "LARGEVARCHAR", "VIEWVARCHAR"})
  void strings(MinorType type) throws IOException {
    IntFunction<String> cell =
        row -> row % 7 == 3 ? null : row == 1500 ? "long".repeat(20_000) : "é".repeat(row % 41);
    assertThat(
            arrow.read(
                arrow.vector(type.getType(), IntStream.range(0, 4500).mapToObj(cell).toArray())))
        .isEqualTo("x: " + cells(4500, cell));
    assertThat(arrow.read(arrow.vector(type.getType()))).isEqualTo("x: ");
  }

  @Test
  void tooManyTextsSpoilOnlyTheirColumn() {
    int limit = Categories.MAX_DISTINCT;
    VectorSchemaRoot batch =
        VectorSchemaRoot.of(
            arrow.vector(
                UTF8, IntStream.rangeClosed(0, limit).mapToObj(Integer::toString).toArray()));
    assertThat(text(ArrowVectors.open(batch)))
        .contains("column 'x' has more than 1048576 distinct texts", "--ignore");
  }

  @Test
  void aLongBatchIsReadInParts() {
    int rows = 300_001;
    IntFunction<String> cell = row -> row % 11 == 0 ? null : Integer.toString(row % 1001);
    FieldVector vector = arrow.vector(UTF8, IntStream.range(0, rows).mapToObj(cell).toArray());
    assertThat(text(ArrowVectors.open(VectorSchemaRoot.of(vector))))
        .isEqualTo("x: " + cells(rows, cell));
  }

  @Test
  void textThatIsNotUtf8SpoilsOnlyItsColumn() throws IOException {
    FieldVector good = fill(arrow.vector(Field.nullable("y", INT)), 1, 2);
    VectorSchemaRoot batch = VectorSchemaRoot.of(arrow.vector(UTF8, "a", new byte[] {-23}), good);
    assertThat(arrow.read(batch)).contains("y: 1, 2", "column 'x'", "not UTF-8", "--ignore");
    assertThat(arrow.read(batch, "x")).isEqualTo("y: 1, 2; x is text");
  }

  @Test
  void runsOfNumbersTextsAndLists() throws IOException {
    assertThat(arrow.read(runs(INT, 7, null, 9))).isEqualTo("x: 7, 7, -, 9, 9");
    assertThat(arrow.read(runs(UTF8, "a", null, "b"))).isEqualTo("x: a, a, -, b, b");
    FieldVector runs = runs(lists("values", 1, INT));
    FixedSizeListVector lists = (FixedSizeListVector) runs.getChildrenFromFields().getLast();
    lists.setNotNull(0);
    lists.setNotNull(2);
    lists.setValueCount(3);
    fill(lists.getDataVector(), 7, 8, 9);
    assertThat(arrow.read(runs)).isEqualTo("x[0]: 7, 7, -, 9, 9");
  }

  @Test
  void aFixedSizeListIsOneColumnPerElement() throws IOException {
    FixedSizeListVector lists = (FixedSizeListVector) arrow.vector(lists("x", 3, INT));
    IntStream.range(0, 600).filter(row -> row % 5 != 0).forEach(lists::setNotNull);
    lists.setValueCount(600);
    fill(
        lists.getDataVector(),
        IntStream.range(0, 1800).mapToObj(i -> i % 7 == 0 ? null : i).toArray());
    IntFunction<String> column =
        at -> cells(600, row -> row % 5 == 0 || (3 * row + at) % 7 == 0 ? null : 3 * row + at);
    assertThat(arrow.read(lists))
        .isEqualTo(
            "x[0]: %s; x[1]: %s; x[2]: %s"
                .formatted(column.apply(0), column.apply(1), column.apply(2)));
    assertThat(arrow.read(VectorSchemaRoot.of(lists), "x")).isEqualTo("x is int32[3]");
  }

  @Test
  void anExtensionTypeIsReadAsItsStorage() throws IOException {
    ExtensionTypeVector<?> vector =
        (ExtensionTypeVector<?>) arrow.vector(new OpaqueType(INT, "count", "vendor"));
    fill(vector.getUnderlyingVector(), 4, null);
    assertThat(arrow.read(vector)).isEqualTo("x: 4, -");
  }

  @Test
  void otherTypesAreUnreadable() throws IOException {
    assertThat(arrow.read(arrow.vector(MinorType.VARBINARY.getType(), "a")))
        .isEqualTo("x is Binary");
    assertThat(arrow.read(arrow.vector(lists("x", 2, UTF8)))).isEqualTo("x is FixedSizeList");
  }

  @Test
  void theIndexOfPandasNamesTheRows() throws IOException {
    FieldVector vector = arrow.vector(INT, 5);
    String json =
        """
        {"columns": [{"index_columns": []}], "index_columns": [{"name": "y"}, "x", "dropped"]}
        """;
    Schema schema = new Schema(List.of(vector.getField()), Map.of("pandas", json));
    assertThat(arrow.read(new VectorSchemaRoot(schema, List.of(vector), 1)))
        .isEqualTo("x: 5; x names the rows");
    assertThat(PandasIndex.columns(json)).containsExactly("x", "dropped");
    assertThat(PandasIndex.columns("{\"index_columns\": [\"x\"")).isEmpty();
  }

  @Test
  void partsThatDifferHarmlesslyJoin() throws IOException {
    Path nulls = arrow.write("nulls", arrow.vector(NULL, null, null));
    List<Path> texts =
        List.of(
            nulls,
            arrow.write("a", arrow.vector(UTF8, "a")),
            arrow.write("b", arrow.vector(MinorType.LARGEVARCHAR.getType(), "b")),
            arrow.write("c", arrow.coded(arrow.vector(UTF8, "c", "a"), false, 8, 1, 0)));
    assertThat(text(TableFiles.open(texts))).isEqualTo("x: -, -, a, b, a, c");
    Path ints = arrow.write("ints", arrow.vector(INT, 1));
    assertThat(text(TableFiles.open(List.of(ints, nulls, arrow.write("runs", runs(INT, 2, 3, 4))))))
        .isEqualTo("x: 1, -, -, 2, 2, 3, 4, 4");
    try (OpenTable open =
        TableFiles.open(List.of(nulls, arrow.write("l", arrow.vector(lists("x", 2, INT)))))) {
      Table table = open.table();
      assertThat(table.names()).containsExactly("x[0]", "x[1]");
      assertThat(table.rows()).isEqualTo(2);
    }
    List<Path> mixed = List.of(nulls, ints, texts.get(1));
    assertThatThrownBy(() -> TableFiles.open(mixed))
        .hasMessageContainingAll("a has text column 'x'", "ints has int32 column 'x'");
    assertThat(text(TableFiles.open(mixed, ArrowSamples.ignoring("x")))).isEqualTo("x is int32");
  }

  private static Field lists(String name, int size, ArrowType element) {
    FieldType type = FieldType.nullable(new ArrowType.FixedSizeList(size));
    return new Field(name, type, List.of(Field.nullable("item", element)));
  }

  private FieldVector runs(ArrowType type, Object... values) {
    FieldVector runs = runs(Field.nullable("values", type));
    fill(runs.getChildrenFromFields().getLast(), values);
    return runs;
  }

  /** Makes five rows in three runs, of which the last reaches past the end. */
  private FieldVector runs(Field values) {
    FieldType type = FieldType.nullable(ArrowType.RunEndEncoded.INSTANCE);
    FieldVector runs =
        arrow.vector(new Field("x", type, List.of(Field.notNullable("run_ends", INT), values)));
    fill(runs.getChildrenFromFields().getFirst(), 2, 3, 9);
    runs.setValueCount(5);
    return runs;
  }

  private static String cells(int rows, IntFunction<?> cell) {
    return IntStream.range(0, rows)
        .mapToObj(cell)
        .map(value -> value == null ? "-" : value.toString())
        .collect(Collectors.joining(", "));
  }
}
