package io.ghist.format;

import static io.ghist.format.ParquetFilesTest.texts;
import static io.ghist.index.GHistIndexMatrix.MISSING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hardwood.InputFile;
import dev.hardwood.internal.reader.ParquetMetadataReader;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.metadata.Statistics;
import io.ghist.GHist;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.data.Unit;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Layout;
import io.ghist.support.Job;
import io.ghist.testing.ArrowData;
import io.ghist.testing.Samples;
import io.ghist.testing.TestDevices;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class IndexExportTest {
  @TempDir Path folder;

  /** The longest table takes more than one batch. */
  @ParameterizedTest
  @CsvSource({"8, 131101, DENSE", "16, 65, SPARSE", "32, 1, DENSE"})
  void holdsTheBinsByNameThenTheLabelAndWeight(int bits, int rows, Layout layout)
      throws IOException {
    Table table = Samples.everyType(rows);
    try (GHistIndexMatrix index =
        Samples.labelled(TestDevices.CPU).bits(bits).layout(layout).build().index(table)) {
      List<String> names = table.names().toList();
      List<ArrowData.Values> arrow = ArrowData.read(export(index, "arrow"));
      Table parquet = ParquetFilesTest.read(Set.of(), List.of(export(index, "parquet")));
      List<String[]> csv =
          Files.readAllLines(export(index, "csv")).stream().map(it -> it.split(",", -1)).toList();
      assertThat(arrow).map(column -> column.field().getName()).isEqualTo(names);
      assertThat(parquet.names()).isEqualTo(names);
      assertThat(csv.getFirst()).containsExactlyElementsOf(names);
      for (int i = 0; i < names.size(); i++) {
        List<Object> expected;
        if (i < index.features()) {
          assertThat(arrow.get(i).field().getType()).isEqualTo(new ArrowType.Int(bits, false));
          assertThat(parquet.columns().get(i).type()).hasToString("uint" + bits);
          expected = cells(index, i);
        } else {
          expected = ArrowData.cells((HostColumn) table.columns().get(i));
        }
        assertThat(arrow.get(i).cells()).isEqualTo(expected);
        assertThat(ArrowData.cells((HostColumn) parquet.columns().get(i))).isEqualTo(expected);
        assertThat(floats(csv, i)).isEqualTo(expected);
      }
    }
  }

  /** Covers codes of many widths, chunks without a dictionary, and last groups of few values. */
  @ParameterizedTest
  @CsvSource({"1, 0", "2, 0", "5, 0.5", "256, 0", "257, 0.1", "3000, 0.1", "200, 0.995", "9, 1"})
  void parquetHoldsAnyNumberOfBinsAndNulls(int distinct, double missing) throws IOException {
    SplittableRandom random = new SplittableRandom(distinct);
    double[] values = new double[10_003];
    Arrays.setAll(
        values, _ -> random.nextDouble() < missing ? Double.NaN : random.nextInt(distinct));
    try (GHistIndexMatrix index = GHist.builder().maxBins(4096).build().index(Samples.x(values))) {
      Table parquet = ParquetFilesTest.read(Set.of(), List.of(export(index, "parquet")));
      assertThat(ArrowData.cells((HostColumn) parquet.columns().getFirst()))
          .isEqualTo(cells(index, 0));
    }
  }

  @Test
  void parquetStatisticsLeaveOutMissingCells() throws IOException {
    try (GHistIndexMatrix index = GHist.builder().build().index(Samples.x(7, Double.NaN, 5, 6))) {
      Statistics statistics =
          rowGroups(export(index, "parquet"))
              .getFirst()
              .columns()
              .getFirst()
              .metaData()
              .statistics();
      assertThat(statistics.minValue()).containsExactly(0, 0, 0, 0);
      assertThat(statistics.maxValue()).containsExactly(2, 0, 0, 0);
      assertThat(statistics.nullCount()).isOne();
    }
  }

  @Test
  void parquetIsTheSameOnAnyNumberOfThreads() throws IOException {
    try (GHistIndexMatrix index =
        Samples.labelled(TestDevices.CPU).build().index(Samples.everyType(131_101))) {
      Path one = folder.resolve("one.parquet");
      Path five = folder.resolve("five.parquet");
      IndexExport.write(index, one, new Job(1, (_, _) -> {}));
      IndexExport.write(index, five, new Job(5, (_, _) -> {}));
      assertThat(rowGroups(one)).map(RowGroup::numRows).containsExactly(131_072L, 29L);
      assertThat(Files.mismatch(one, five)).isEqualTo(-1);
    }
  }

  @Test
  void theLastOf256BinsIsNotNull() throws IOException {
    try (GHistIndexMatrix index =
        GHist.builder().maxBins(256).build().index(Samples.x(Samples.upTo(256)))) {
      assertThat(ArrowData.read(export(index, "arrow")).getFirst().cells())
          .doesNotContainNull()
          .endsWith(255.0);
    }
  }

  static Stream<HostColumn> labels() {
    List<HostColumn> labels = new ArrayList<>();
    for (ColumnType type : ColumnType.values()) {
      byte[] bytes = new byte[3 * type.bytes()];
      Arrays.fill(bytes, 0, type.bytes(), (byte) 0xC1);
      labels.add(secondIsNull(type, MemorySegment.ofArray(bytes)));
    }
    for (Unit unit : Unit.values()) {
      MemorySegment values = MemorySegment.ofArray(new short[] {1, -7, 0});
      labels.add(secondIsNull(ColumnType.INT16, values).meaning(unit));
    }
    labels.add(Column.of("y", new String[] {"größe", null, "b"}));
    return labels.stream();
  }

  @ParameterizedTest
  @MethodSource("labels")
  void aLabelKeepsItsMeaning(HostColumn label) throws IOException {
    try (GHistIndexMatrix index = labelled("x", label);
        OpenTable arrow = TableFiles.open(export(index, "arrow"))) {
      Table parquet = ParquetFilesTest.read(Set.of(), List.of(export(index, "parquet")));
      for (Table table : List.of(arrow.table(), parquet)) {
        HostColumn read = (HostColumn) table.columns().getLast();
        assertThat(read.meaning()).isEqualTo(label.meaning());
        assertThat(texts(read)).isEqualTo(texts(label));
      }
      assertThat(export(index, "csv"))
          .content()
          .isEqualTo("x,y\r\n0," + label.getText(0) + "\r\n1,\r\n2," + label.getText(2) + "\r\n");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a b-c.d  | a b-c.d
          =1+1     | "'=1+1"
          +a       | "'+a"
          -a       | "'-a"
          @a       | "'@a"
          ` =a`    | "' =a"
          `\ta`    | "'\ta"
          ＝a      | "'＝a"
          'a       | "''a"
          a,"b"    | "a,""b""\"
          a;b      | "a;b"
          `a\nb`   | `"a\nb"`
          007      | "007"
          True     | "True"
          ID       | "ID"
          ``       | ""
          """)
  void namesAndLabelsStayTextInCsv(String text, String cell) {
    try (GHistIndexMatrix index = labelled(text, Column.of("y", new String[] {text}))) {
      assertThat(export(index, "csv")).content().isEqualTo(cell + ",y\r\n0," + cell + "\r\n");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.b", "a b[0]", "größe", " ", ""})
  void anyNameSurvivesParquet(String name) {
    try (GHistIndexMatrix index = labelled(name, Column.of("y", new int[] {1}))) {
      assertThat(ParquetFilesTest.read(Set.of(), List.of(export(index, "parquet"))).names())
          .containsExactly(name, "y");
    }
  }

  @Test
  void aRowIsNeverAnEmptyLine() {
    try (GHistIndexMatrix index = GHist.builder().build().index(Samples.x(1, Double.NaN, 2))) {
      assertThat(export(index, "CSV")).content().isEqualTo("x\r\n0\r\n\"\"\r\n1\r\n");
    }
  }

  @ParameterizedTest
  @CsvSource({"arrow, which is no date", "parquet, which is no date", "txt, must end in .arrow"})
  void aFailureLeavesTheOldFile(String extension, String message) throws IOException {
    Path old = Files.writeString(folder.resolve("bins." + extension), "old");
    HostColumn label = Column.of("y", new long[] {1L << 40}).meaning(Unit.DATE);
    try (GHistIndexMatrix index = labelled("x", label)) {
      assertThatThrownBy(() -> export(index, extension)).hasMessageContaining(message);
    }
    assertThat(old).hasContent("old");
    assertThat(folder.toFile().list()).hasSize(1);
  }

  private Path export(GHistIndexMatrix index, String extension) {
    Path file = folder.resolve("bins." + extension);
    IndexExport.write(index, file);
    return file;
  }

  private static List<Object> cells(GHistIndexMatrix index, int feature) {
    return Arrays.stream(index.column(feature))
        .<Object>mapToObj(bin -> bin == MISSING ? null : (double) bin)
        .toList();
  }

  private static List<RowGroup> rowGroups(Path file) throws IOException {
    return ParquetMetadataReader.readMetadata(
            InputFile.of(ByteBuffer.wrap(Files.readAllBytes(file))))
        .rowGroups();
  }

  private static GHistIndexMatrix labelled(String feature, HostColumn label) {
    Table table = Table.of(Column.of(feature, Samples.upTo((int) label.rows())), label);
    return TestDevices.CPU.builder().label("y").build().index(table);
  }

  private static HostColumn secondIsNull(ColumnType type, MemorySegment values) {
    MemorySegment validity = MemorySegment.ofArray(new byte[] {0b101});
    return new HostColumn("y", type, List.of(new HostColumn.Chunk(3, values, validity)));
  }

  private static List<Double> floats(List<String[]> csv, int column) {
    return csv.stream()
        .skip(1)
        .map(row -> row[column].isEmpty() ? null : (Double) (double) Float.parseFloat(row[column]))
        .toList();
  }
}
