package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.ghist.GHist;
import io.ghist.data.Categories;
import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import io.ghist.support.Memory;
import io.ghist.testing.SharedData;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetFilesTest {
  private static final List<String> WARNINGS = new ArrayList<>();
  private static final Table TYPES = read(Set.of(), List.of(fixture("types")));

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          int8,         int8,    '',            -128,                 127
          int16,        int16,   '',            -32768,               32767
          int32,        int32,   '',            -2147483648,          2147483647
          int64,        int64,   '',            -9223372036854775808, 9223372036854775807
          uint8,        uint8,   '',            0,                    255
          uint16,       uint16,  '',            0,                    65535
          uint32,       uint32,  '',            0,                    4294967295
          uint64,       uint64,  '',            0,                    18446744073709551615
          float16,      float16, '',            -1.5,                 Infinity
          float32,      float32, '',            -1.5,                 Infinity
          float64,      float64, '',            -1.5,                 Infinity
          decimal9,     float64, '',            -1.1,                 0.3
          decimal18,    float64, '',            -1.1,                 0.07
          decimal38,    float64, '',            -1.1,                 9.007199254740994E15
          null,         float32, '',            ,
          dotted.name,  int32,   '',            1,                    2
          bool,         uint8,   boolean,       true,                 false
          date,         int32,   date,          1969-12-31,           2020-02-29
          date64,       int64,   timestamp[ms], 1969-12-31T00:00,     2020-02-29T00:00
          timestamp_s,  int64,   timestamp[s],  1969-12-31T23:59:59,  2020-02-29T01:02:03
          timestamp_ms, int64,   timestamp[ms], 1969-12-31T23:59:59,  2020-02-29T01:02:03
          timestamp_us, int64,   timestamp[us], 1969-12-31T23:59:59,  2020-02-29T01:02:03
          timestamp_ns, int64,   timestamp[ns], 1969-12-31T23:59:59,  2020-02-29T01:02:03
          time_s,       int32,   time[s],       00:00,                23:59:59
          time_ms,      int32,   time[ms],      00:00,                23:59:59
          time_us,      int64,   time[us],      00:00,                23:59:59
          time_ns,      int64,   time[ns],      00:00,                23:59:59
          duration_s,   int64,   duration[s],   PT-1S,                PT2H
          duration_ms,  int64,   duration[ms],  PT-1S,                PT2H
          duration_us,  int64,   duration[us],  PT-1S,                PT2H
          duration_ns,  int64,   duration[ns],  PT-1S,                PT2H
          """)
  void numbersKeepTheirTypeAndUnit(
      String name, String type, String unit, String first, String last) {
    HostColumn column = column(TYPES, name);
    assertThat(column.type()).hasToString(type);
    assertThat(column.meaning()).hasToString(unit);
    assertThat(texts(column)).containsExactly(first, null, last);
  }

  @ParameterizedTest
  @CsvSource({
    "string, false, größe, ''",
    "dictionary, false, high, low",
    "ordered, true, high, low",
    "numbers, false, 10, 9.5",
    "ranks, true, 10, 9"
  })
  void stringsAndDictionariesAreCategories(
      String name, boolean ordered, String first, String last) {
    HostColumn column = column(TYPES, name);
    assertThat(((Categories) column.meaning()).ordered()).isEqualTo(ordered);
    assertThat(texts(column)).containsExactly(first, null, last);
  }

  @Test
  void orderedDictionariesKeepTheirOrder() {
    assertThat(categories(TYPES, "ordered")).containsExactly("low", "unused", "mid", "high");
    assertThat(categories(TYPES, "ranks")).containsExactly("9", "10");
    assertThat(WARNINGS).singleElement().asString().contains("'ranks'", "ordered by value");
    Table parts = read("order-some", "order-all");
    assertThat(categories(parts, "o")).containsExactly("low", "mid", "high");
    assertThat(texts(column(parts, "o"))).containsExactly("high", "low", "high", "low");
  }

  @Test
  void anOrderThatIsLostOrContradictedIsNotMadeUp() {
    assertThat(read("order-lost").unreadable().getFirst().problem())
        .contains("order-lost", "'o'", "lacks the one dictionary", "--ignore");
    assertThat(read("order-all", "order-reversed").unreadable().getFirst().problem())
        .contains("order-all", "'o'", "both before and after", "--ignore");
  }

  @Test
  void aFixedSizeListIsAColumnPerElement() {
    assertThat(texts(column(TYPES, "vector[0]"))).containsExactly("1", "3", "5");
    assertThat(texts(column(TYPES, "vector[1]"))).containsExactly("2", null, "6");
    assertThat(texts(column(read("null-list"), "v[1]"))).containsExactly("2.0", null, "4.0");
  }

  @Test
  void aMapIsSparseFeatures() {
    Table table = Table.of(TYPES.sparse().getFirst().matrix().get());
    try (GHistIndexMatrix index = GHist.builder().build().index(table)) {
      assertThat(LongStream.range(0, index.rows()).mapToObj(index::row))
          .containsExactly(new int[] {1, 0, 1}, new int[] {0, 0, 0}, new int[] {0, 1, 0});
    }
  }

  @Test
  void otherColumnsAreUnreadable() {
    assertThat(TYPES.unreadable())
        .map(Table.Unreadable::name, Table.Unreadable::type)
        .containsExactly(
            tuple("binary", "Binary"),
            tuple("list", "List"),
            tuple("struct", "Struct"),
            tuple("latin1", "text"));
    assertThat(TYPES.unreadable().getLast().problem()).contains("types", "'latin1'", "not UTF-8");
  }

  @Test
  void int96TakesMicrosecondsWhereNanosecondsOverflow() {
    Table table = read("int96");
    assertThat(texts(column(table, "near")))
        .containsExactly("1969-12-31T23:59:59.999999999", null, "1970-01-01T00:00:00.000000001");
    assertThat(texts(column(table, "far")))
        .containsExactly("2020-02-29T01:02:03", null, "9999-12-31T00:00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "gzip", "zstd", "lz4", "brotli", "plain"})
  void everyCodec(String name) {
    Table table = read(name);
    assertThat(texts(column(table, "x"))).isEqualTo(twentyTimes("0.5", null, "2.5"));
    assertThat(texts(column(table, "s"))).isEqualTo(twentyTimes("a", "b", null));
  }

  /** Each file has several pages and row groups, and columns with nulls and without. */
  @ParameterizedTest
  @ValueSource(strings = {"dictionary", "overflow", "delta", "split"})
  void everyEncodingGivesWhatPlainPagesDo(String encoding) {
    Table plain = read("encoding-plain");
    assertThat(texts(column(plain, "int64?"))).startsWith(null, "-431000001293", "-362000001086");
    assertThat(texts(column(plain, "text"))).startsWith("", "x69", "xx38");
    assertThat(read("encoding-" + encoding).columns())
        .hasSize(16)
        .allSatisfy(
            found ->
                assertThat(texts((HostColumn) found))
                    .as(found.name())
                    .isEqualTo(texts(column(plain, found.name()))));
  }

  @Test
  void aPageThatDoesNotMatchItsChecksumIsRefused() throws IOException {
    byte[] bytes = Files.readAllBytes(fixture("encoding-split"));
    bytes[100] ^= 1;
    List<Path> file = List.of(Files.write(folder.resolve("bad"), bytes));
    assertThatThrownBy(() -> read(Set.of(), file))
        .hasRootCauseMessage("a page does not match its checksum");
  }

  @Test
  void filesAreOneTableEvenIfSomeAreEmptyOrOfTheNullType() {
    Table table = read("nulls", "snappy", "empty", "plain");
    assertThat(texts(column(table, "x"))).hasSize(122).startsWith(null, null, "0.5");
    assertThat(texts(column(table, "s"))).startsWith(null, null, "a").endsWith("a", "b", null);
    assertThat(read("empty").names()).containsExactly("x", "s");
  }

  @Test
  void filesNeedTheSameColumns() {
    assertThatThrownBy(() -> read("snappy", "twice"))
        .hasMessageContainingAll("twice.parquet has int64 column 'x'", "text column 's'");
  }

  @Test
  void aRepeatedNameIsNotMisread() {
    assertThat(read("twice").columns())
        .map(column -> ((HostColumn) column).getText(0))
        .containsExactly("1", "2");
  }

  @Test
  void theIndexOfAPandasFrameNamesTheRows() {
    assertThat(read("pandas").marks().rowNames()).containsExactly("id");
  }

  @Test
  void anIgnoredColumnIsNotDecoded() throws IOException {
    byte[] bytes = Files.readAllBytes(fixture("snappy"));
    Arrays.fill(bytes, 4, 20, (byte) -1);
    List<Path> file = List.of(Files.write(folder.resolve("bad"), bytes));
    assertThatThrownBy(() -> read(Set.of(), file)).hasMessageContaining("damaged: column 'x'");
    Table table = read(Set.of("x"), file);
    assertThat(table.unreadable()).containsExactly(new Table.Unreadable("x", "float64"));
    assertThat(table.columns()).map(Column::name).containsExactly("s");
  }

  @ParameterizedTest
  @CsvSource({"PAR1, truncated", "PAR1 some data, truncated", "PARE....PARE, encrypted"})
  void aFileWithoutAPlainFooterIsRefused(String content, String message) throws IOException {
    Path file = Files.writeString(folder.resolve("bad"), content, StandardCharsets.US_ASCII);
    assertThatThrownBy(() -> read(Set.of(), List.of(file)))
        .hasMessageStartingWith(file + " is " + message);
  }

  /** A page without a checksum may hold other values, but no row is dropped. */
  @ParameterizedTest
  @ValueSource(strings = {"snappy", "plain"})
  void damageIsReportedOrKeepsTheRows(String name) throws IOException {
    byte[] whole = Files.readAllBytes(fixture(name));
    int refused = 0;
    for (int at = 4; at < whole.length; at += 2) {
      byte[] bytes = whole.clone();
      bytes[at] ^= (byte) (1 << (at / 2 % 8));
      Path file = Files.write(folder.resolve("bad" + at), bytes);
      try {
        assertThat(read(Set.of(), List.of(file)).columns())
            .allSatisfy(column -> assertThat(texts((HostColumn) column)).hasSize(60));
      } catch (GHistException e) {
        assertThat(e).hasMessageContaining(file.toString());
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(50);
  }

  /** The bytes are the first page's size when unpacked, and a run's length in the second page. */
  @ParameterizedTest
  @CsvSource({"7, 2, a page is not as long as its header says", "68, -117, a run is too long"})
  void damageThatWouldCrashOrHangTheDecoderIsCaught(int at, byte value, String cause)
      throws IOException {
    byte[] bytes = Files.readAllBytes(fixture("snappy"));
    bytes[at] = value;
    List<Path> file = List.of(Files.write(folder.resolve("bad"), bytes));
    assertThatThrownBy(() -> read(Set.of(), file))
        .hasMessageContaining("is damaged")
        .hasRootCauseMessage(cause);
  }

  @Test
  void aMissingLibraryIsNamed() throws IOException, ReflectiveOperationException {
    URL ghist = ParquetFiles.class.getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader alone =
        new URLClassLoader(new URL[] {ghist}, ClassLoader.getPlatformClassLoader())) {
      Method read =
          Stream.of(alone.loadClass(ParquetFiles.class.getName()).getDeclaredMethods())
              .filter(method -> method.getName().equals("read"))
              .findFirst()
              .orElseThrow();
      read.setAccessible(true);
      assertThatThrownBy(() -> read.invoke(null, List.of(), "a.parquet", null, null, null))
          .cause()
          .hasMessageContainingAll("reading a.parquet", "dev.hardwood:hardwood-core");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"no-codes", "no-levels", "level-name", "dictionary-name"})
  void pagesThatLeaveOutOrMisnameWhatIsNotNeeded(String quirk) {
    assertThat(texts(column(read("quirk-" + quirk), "x"))).isEqualTo(twentyTimes("7"));
  }

  @Test
  void obsoleteLevelsAreRefusedByName() {
    assertThatThrownBy(() -> read("quirk-bit-packed"))
        .isInstanceOf(GHistException.class)
        .hasMessageContaining("BIT_PACKED");
  }

  @Test
  void anEmptyRunIsDamage() {
    ParquetRuns runs = new ParquetRuns(new byte[] {1, 2, 1}, 0, 3, 1);
    assertThatThrownBy(() -> runs.read(new int[1], 1)).hasMessageContaining("empty");
  }

  @Test
  void everyConformanceFileIsRead() throws IOException {
    assertThat(SharedData.files("formats/parquet"))
        .filteredOn(file -> file.toString().endsWith(".parquet"))
        .isNotEmpty()
        .allSatisfy(
            file -> {
              Table table = read(Set.of(), List.of(file));
              assertThat(table.rows()).as("%s", file).isPositive();
              assertThat(table.unreadable())
                  .allSatisfy(column -> assertThat(column.type()).isIn("Binary", "List"));
            });
  }

  static Table read(Set<String> ignored, List<Path> paths) {
    Arena arena = Arena.ofAuto();
    List<InputFile> files =
        paths.stream().map(path -> InputFile.open(path, Memory.MACHINE, arena)).toList();
    ReadOptions options =
        new ReadOptions(
            ignored, Set.of(), null, Set.of(), Map.of(), 2, WARNINGS::add, Memory.MACHINE);
    return ParquetFiles.read(files, paths.getFirst().toString(), arena, options, Job.quiet());
  }

  static List<String> texts(HostColumn column) {
    return LongStream.range(0, column.rows()).mapToObj(column::getText).toList();
  }

  private static Table read(String... names) {
    return read(Set.of(), Stream.of(names).map(ParquetFilesTest::fixture).toList());
  }

  private static Path fixture(String name) {
    URL url = ParquetFilesTest.class.getResource("/parquet/" + name + ".parquet");
    return Path.of(URI.create(url.toString()));
  }

  private static HostColumn column(Table table, String name) {
    return (HostColumn)
        table.columns().stream().filter(it -> it.name().equals(name)).findFirst().orElseThrow();
  }

  private static List<String> categories(Table table, String name) {
    return ((Categories) column(table, name).meaning()).texts();
  }

  private static List<String> twentyTimes(String... cells) {
    return Collections.nCopies(20, cells).stream().flatMap(Stream::of).toList();
  }
}
