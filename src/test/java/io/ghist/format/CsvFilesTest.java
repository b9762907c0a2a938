package io.ghist.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.GHist;
import io.ghist.data.Categories;
import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import io.ghist.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables of cases, ~ ends a line. */
class CsvFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,b,c~1,2.5,x~3,,y~",
        "\ufeffa,b,c\r~1,2.5,x\r~3,NA,y",
        "a\tb\tc\r1\t2.5\tx\r3\tN/A\ty\r",
        "a;b;c~1;2,5;x~3;#N/A;y~",
        "a|b|c~1|2.5|x~3|null|y~",
        "  a   b c~ 1 2.5 x ~3\t NaN y~",
        "a, b , c~1, 2.5, \"x\" ~3, ?, y~",
        "\"a\",\"b\",\"c\"~\"1\",\" 2.5\",\"x\"~\"3\",\"\",\"y\"~",
        "~a,b,c~~1,2.5,x~  ~,,~3,,y~,,~~",
        "Sales, 2024~~a,b,c~1,2.5,x~3,,y~",
        "Sales,,~,,~a,b,c~1,2.5,x~3,,y~",
        "# made by hand~a,b,c~1,2.5,x~3,,y~",
        "sep=;~a;b;c~1;2.5;x~3;;y~",
        "a,b,c,~1,2.5,x,~3,,y,~",
        "a,b,c~1,2.5,x,~3,,y,~",
        "a,b,c,~1,2.5,x~3,,y~"
      })
  void aFileAsPeopleSaveItGivesTheCleanTable(String text) throws IOException {
    assertThat(read(text, null).all())
        .isEqualTo("a int64: 1 3 / b float64: 2.5 null / c text: x y");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          9007199254740993~-9223372036854775808 |   | int64: 9007199254740993 -9223372036854775808
          18446744073709551615~+1        |                | uint64: 18446744073709551615 1
          1~1e3~-inf~.5                  |                | float64: 1.0 1000.0 -Infinity 0.5
          9007199254740992~0.5           |                | float64: 9.007199254740992E15 0.5
          NA~?                           |                | float64: null null
          TRUE~false~NA                  |                | boolean: true false null
          2024-01-02~2024/3/4~5 Jan 2024 |                | date: 2024-01-02 2024-03-04 2024-01-05
          Jan 5, 2024~06-Feb-68          |                | date: 2024-01-05 2068-02-06
          01/02/2024~13/02/2024          |                | date: 2024-02-01 2024-02-13
          01/02/2024~2/13/24             |                | date: 2024-01-02 2024-02-13
          01.02.2024                     |                | date: 2024-02-01
          01/02/03                       | date-order=mdy | date: 2003-01-02
          01/02/03                       | date-order=ymd | date: 2001-02-03
          2024-01-02~2024-01-02T03:04+01:00 |   | timestamp[s]: 2024-01-02T00:00 2024-01-02T02:04
          1969-12-31 23:59:59.5Z         |                | timestamp[ms]: 1969-12-31T23:59:59.500
          12:30 AM~1:02:03.000004 pm     |                | time[us]: 00:30 13:02:03.000004
          2024-01~2023-12                |                | date: 2024-01-01 2023-12-01
          4711-01~4711-02                |                | text: 4711-01 4711-02
          0 days 01:02:03.5~-1 days +23:00:00 |           | duration[ms]: PT1H2M3.5S PT-1H
          -1 days +23:59:59.999999999    |                | duration[ns]: PT-0.000000001S
          2 days~NA~-1 days              |                | duration[s]: PT48H null PT-24H
          1,5~1,234                      |                | float64: 1.5 1.234
          1.234,5~1 000                  | decimal=comma  | float64: 1234.5 1000.0
          1,234~-12,34,567               | decimal=point  | int64: 1234 -1234567
          007~1.50~NA                    | categorical=v  | text: 007 1.50 null
          1~-999~2                       | missing=-999   | int64: 1 null 2
          "a;""b""~c"~5'10"              |                | text: a;"b"~c 5'10"
          1.2.10~1.2.11                  |                | text: 1.2.10 1.2.11
          """)
  void allRowsDecideTheType(String cells, String options, String expected) throws IOException {
    Texts table = column(cells, options);
    assertThat(table.problems()).isEmpty();
    assertThat(table.columns().getLast().replace('\n', '~')).isEqualTo("v " + expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1~2~oops~4                  | 4 | oops                 | --missing oops
          2024-01-02~2024-02-30       | 3 | 2024-02-30           | among dates
          1 days~2 days~soon          | 4 | soon                 | among durations
          9007199254740993~0.5        | 2 | 9007199254740993     | would round
          -1~18446744073709551615     | 3 | 18446744073709551615 | would round
          1~1e999                     | 3 | 1e999                | would round
          12~1,234                    | 3 | 1,234                | --decimal
          12.000~3                    | 2 | 12.000               | --decimal
          0.5~1,234.5                 | 3 | 1,234.5              | --decimal
          0.5~1,5                     | 3 | 1,5                  | --decimal
          $12~$3                      | 2 | $12                  | not a plain number
          01/01/2024~01/02/2024       | 3 | 01/02/2024           | --date-order
          13/01/2024~01/13/2024       | 2 | 13/01/2024           | no one order
          """)
  void aDoubtfulColumnIsSetAside(String cells, int line, String value, String advice)
      throws IOException {
    Texts table = column(cells, null);
    assertThat(table.columns()).hasSize(1);
    assertThat(table.problems())
        .singleElement()
        .asString()
        .contains("line " + line + ": column 'v' has '" + value + "'", advice, "--categorical v");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a,b~1,2~3~4,5            | line 3: this row has 1 field, but the table has 2
          a,b~"x~y",2~3,4,5~6,7    | line 4: this row has 3 fields
          a,b~1,2~3,4~Source: x    | line 4: this row has 1 field
          a,b~1,2~3,"x~4,y~5,z     | line 3: a quote in this row is never closed
          a,b~1,2~3,"x"y~4,5       | line 3: text follows a closing quote
          price~1,5~2,5            | --skip N
          Title,,~1,2,3~4,5,6      | may be a title or the header
          1,2,x~3,4,5~6,7,8        | --header yes or --header no
          land,2019,2020~a,1,2     | --header yes or --header no
          0,1,2~3,4,5              | --header yes or --header no
          a^b~1^2~3^4              | --delimiter '^'
          a;b~1;2~3,4~5,6~7,8      | line
          """)
  void aFaultOrADoubtNamesTheLine(String text, String message) {
    assertThatThrownBy(() -> read(text, null))
        .isInstanceOf(GHistException.class)
        .hasMessageContainingAll("data, line ", message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1,x~2,y             |                | 0 int64: 1 2 / 1 text: x y     |
          1~2                 |                | 0 int64: 1 2                   |
          1,5;2~2,5;3         |                | 0 float64: 1.5 2.5 / 1 int64: 2 3 |
          10:22,3~10:23,4     |                | 0 time[s]: 10:22 10:23 / 1 int64: 3 4 |
          t~2024-01-02 03:04  |                | t timestamp[s]: 2024-01-02T03:04 |
          name~Ann Lee~Bo Li  |                | name text: Ann Lee Bo Li       | --header no
          x,y~x,z             |                | 0 text: x x / 1 text: y z      | --header yes
          a~1~~2              |                | a int64: 1 null 2              | blank lines
          a,a,a.1~1,2,3       |                | a int64: 1 / a.2 int64: 2 / a.1 int64: 3 | 'a.2'
          0,1,2~0.5,1,2       |                | 0 float64: 0.5 / 1 int64: 1 / 2 int64: 2 | header
          k,n~x,1~Total,1     |                | k text: x Total / n int64: 1 1 | totals
          w,n~1 kg,1~2 kg,2   |                | w text: 1 kg 2 kg / n int64: 1 2 | --categorical w
          0,1~0.5,1.5         |                | 0 float64: 0.0 0.5 / 1 float64: 1.0 1.5 | --header yes
          land,2020~a,0.5     |                | 0 text: land a / 1 float64: 2020.0 0.5 | --header yes
          T~a,b~1,2           |                | a int64: 1 / b int64: 2        | --skip 1
          T~1;2               | skip=1         | 0 int64: 1 / 1 int64: 2        |
          1,5~-2,25           |                | 0 int64: 1 -2 / 1 int64: 5 25  | none --decimal comma
          1,5~-2,25           | delimiter=none decimal=comma | 0 float64: 1.5 -2.25 |
          1,5~2,25            | delimiter=comma | 0 int64: 1 2 / 1 int64: 5 25  |
          1,5~2,-3            |                | 0 int64: 1 2 / 1 int64: 5 -3   |
          1, 5~2, 3           |                | 0 int64: 1 2 / 1 int64: 5 3    |
          1,2~3,4             | header=yes     | 1 int64: 3 / 2 int64: 4        |
          p~1,5               | delimiter=none | p float64: 1.5                 |
          a:b~1:2             | delimiter=:    | a int64: 1 / b int64: 2        |
          a,b~1,2~3,x~4,5     | ignore=b       | a int64: 1 3 4 / b: null       |
          a,b                 | header=yes     | 'a float64:  / b float64: '    |
          """)
  void theLayoutIsFoundOrGiven(String text, String options, String expected, String warning)
      throws IOException {
    Texts table = read(text, options);
    assertThat(table.all()).isEqualTo(expected);
    assertThat(table.warnings())
        .hasSize(warning == null ? 0 : 1)
        .allSatisfy(said -> assertThat(said).contains(warning));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {",a~0,5~1,6", "\"\",\"a\"~\"1\",5~\"2\",6", "\"a\" \"b\"~\"x\" 5 1~\"y\" 6 2"})
  void theRowNamesOfPandasAndRAreMarked(String text) throws IOException {
    Texts table = read(text, null);
    assertThat(table.rowNames()).containsExactly("Unnamed: 0");
    assertThat(table.columns()).contains("a int64: 5 6");
  }

  @ParameterizedTest
  @ValueSource(strings = {",,a", ",,0", "Unnamed: 0,Unnamed: 1,a"})
  void eachLevelOfAMultiIndexIsRowNames(String header) throws IOException {
    Texts table = read(header + "~x,1,5~x,2,6~y,1,7", null);
    assertThat(table.rowNames()).containsExactly("Unnamed: 0", "Unnamed: 1");
    assertThat(table.columns().getLast()).endsWith(" int64: 5 6 7");
  }

  @Test
  void aFrameThatWasSavedTwiceHasTwoColumnsOfRowNames() throws IOException {
    assertThat(read(",Unnamed: 0,a~0,0,5~1,1,6", null).rowNames())
        .containsExactly("Unnamed: 0.1", "Unnamed: 0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "9 days, 1:00:00",
        "100:00:00",
        "Jan-24",
        "March 2024",
        "31JAN2024",
        "Monday, January 1, 2024",
        "2024-01-01 10:00:00 CET"
      })
  void aTimeThatIsReadAsTextIsReported(String cell) throws IOException {
    assertThat(column(cell, null).warnings())
        .singleElement()
        .asString()
        .contains("--categorical v");
  }

  @Test
  void theRowNamesOfRNeedNoQuotesBetweenTabs() throws IOException {
    Texts table = read("a\tb~x\t5\t1~y\t6\t2", null);
    assertThat(table.rowNames()).containsExactly("Unnamed: 0");
    assertThat(table.columns()).contains("a int64: 5 6");
    assertThat(table.warnings()).singleElement().asString().contains("row names");
  }

  @Test
  void aMarkThatMayGroupThousandsIsSettledByOtherColumns() throws IOException {
    assertThat(read("a;b;c~0,5;1,234;1.234", null).all())
        .startsWith("a float64: 0.5 / b float64: 1.234 / c: ")
        .contains("--decimal");
    assertThat(read("a,b~1,\"1,5\"", null).all()).contains("--decimal");
  }

  @Test
  void strayQuotesThatJoinRowsAreReported() throws IOException {
    assertThat(read("n\ts~1\tx~2\t\"a\r~3\tb\r~4\tc\"~5\td", null).warnings())
        .singleElement()
        .asString()
        .contains("line 3: quotes join");
    assertThat(read("n,s~1,\"a,~b\"~2,c", null).warnings()).isEmpty();
  }

  @Test
  void aCategoryOfSavedCutsIsNotMissingInItsColumn() throws IOException {
    GHist ghist = GHist.builder().build();
    HistogramCuts cuts = ghist.cuts(Table.of(texts("a", "NA", "?"), texts("b", "x", "N/A")));
    Path file = Files.writeString(folder.resolve("a"), "a,b\nNA,NA\n?,N/A\nN/A,x\n,x\n");
    try (OpenTable open = ghist.open(List.of(file), cuts)) {
      assertThat(open.table().columns())
          .map(column -> ParquetFilesTest.texts((HostColumn) column).toString())
          .containsExactly("[NA, ?, null, null]", "[null, N/A, x, x]");
    }
  }

  @Test
  void anotherEncodingIsNamed() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "a,b\n1,K\u00f6ln\n", ISO_8859_1);
    assertThat(Texts.read(null, file).problems()).singleElement().asString().contains("not UTF-8");
    Files.writeString(file, "a,H\u00f6he\n1,2\n", ISO_8859_1);
    assertThatThrownBy(() -> Texts.read(null, file)).hasMessageContaining("not UTF-8");
  }

  @ParameterizedTest
  @CsvSource({
    "DELIMITER, ab",
    "DELIMITER, 1",
    "DECIMAL, .",
    "HEADER, 1",
    "SKIP, -1",
    "DATE_ORDER, d"
  })
  void aWrongSettingIsRefused(TextSetting setting, String value) {
    assertThatThrownBy(() -> setting.check(value))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(setting.optionName() + " must be", "'" + value + "'");
  }

  @ParameterizedTest
  @CsvSource({
    "higgs-7k.tsv, 7000, 29, 0",
    "cal_housing.arff, 20640, 9, 0",
    "covtype-15k.csv, 15120, 56, 0",
    "adult.data.gz, 32561, 15, 9",
    "kddcup.tsv.gz, 494020, 42, 0",
    "nyc-weather.csv, 26115, 15, 1",
    "soybean.arff, 683, 36, 36",
    "spambase.data, 4601, 58, 0"
  })
  void thePublicTablesAreReadAsTheyAre(String name, long rows, int columns, int texts)
      throws IOException {
    Path file = SharedData.files("public").getFirst().resolveSibling(name);
    try (OpenTable open = TableFiles.open(file)) {
      Table table = open.table();
      assertThat(table.rows()).isEqualTo(rows);
      assertThat(table.columns().stream().map(Texts::type).toList())
          .hasSize(columns)
          .filteredOn("text"::equals)
          .hasSize(texts);
    }
  }

  private static Column texts(String name, String first, String second) {
    return Column.of(name, new int[] {0, 1}).meaning(new Categories(List.of(first, second), false));
  }

  private Texts column(String cells, String options) throws IOException {
    return read("n;v~0;" + cells.replaceAll("~(?!c\")", "~0;"), options);
  }

  private Texts read(String text, String options) throws IOException {
    return Texts.read(options, TextSamples.write(folder.resolve("data"), text.replace('~', '\n')));
  }
}
