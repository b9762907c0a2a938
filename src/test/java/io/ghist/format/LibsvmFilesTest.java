package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.Table;
import io.ghist.support.GHistException;
import io.ghist.testing.SharedData;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LibsvmFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1 3:0.5 1:0\n-1\n0 2:2\n",
        "1 3:0.5 1:0\n-1\n0 2:2",
        "1 3:0.5 1:0\r\n-1\r\n0 2:2\r\n",
        "# made by hand\r1 3:0.5 1:0\r-1\r0 2:2\r",
        "\ufeff+1\t3:.5\t1:0. \n-1.0 \n  0  2:+2  \n",
        "# a: b\n\n1 3:5e-1 1:0E7 # 9:9\n \n-1#\n# 1 1:1\n0 002:2#x",
      })
  void everySpellingGivesTheSameTable(String text) throws IOException {
    for (String name : List.of("a", "a.gz")) {
      Cells cells = Cells.read(write(name, text));
      assertThat(cells.text()).isEqualTo("0,3=0.5 0,1=0.0 2,2=2.0");
      assertThat(cells.columns()).isEqualTo(Map.of("label", List.of(1.0, -1.0, 0.0)));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "nan, NaN",
    "-NaN, NaN",
    "Inf, Infinity",
    "-infinity, -Infinity",
    "1e999, Infinity",
    "-0, -0.0",
    "4.9e-324, 4.9e-324",
    "9007199254740993, 9007199254740992",
    "9007199254740993.000000000000000000000000000000001, 9007199254740994"
  })
  void numbersAreRoundedCorrectly(String token, double value) throws IOException {
    Cells cells = Cells.read(write("a", token + " 1:" + token));
    assertThat(cells.entries()).containsExactly(new Cells.Entry(0, 1, value));
    assertThat(cells.columns().get("label")).containsExactly(value);
  }

  @Test
  void theLabelAndTheQidAreMarked() throws IOException {
    try (OpenTable open = TableFiles.open(write("a", "1 qid:9007199254740993 1:1\n0 qid:-2"))) {
      assertThat(open.table().marks()).isEqualTo(new Table.Marks("label", "qid"));
      assertThat(Cells.of(open.table()).columns().get("qid"))
          .containsExactly(9007199254740993L, -2L);
    }
    try (OpenTable open = TableFiles.open(write("b", "1 1:1"))) {
      assertThat(open.table().marks()).isEqualTo(new Table.Marks("label", null));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1 3:1, 1 2 3",
    "1 2:1 0:1, 0 1 2",
    "1, ''",
    "1 1048577:1, 1048577",
    "1 2000000000:1 10:1 9:1, 9 10 2000000000",
    "1 9223372036854775807:1 0:1, 0 9223372036854775807"
  })
  void featuresAreNamedByTheirIndex(String text, String names) throws IOException {
    assertThat(String.join(" ", Cells.names(write("a.svm", text)))).isEqualTo(names);
  }

  @Test
  void aRangeUpToTheLimitOrTheEntriesIsKeptWhole() throws IOException {
    assertThat(Cells.read(write("a", "1 65536:1")).features()).isEqualTo(1 << 16);
    Path many = write("b", "1 1:1 2:1 3:1 1048580:1\n".repeat((1 << 18) + 1));
    try (OpenTable open = TableFiles.open(many)) {
      assertThat(open.table().sparse().getFirst().matrix().get().columns()).isEqualTo(1048580);
    }
  }

  @Test
  void hashedIndicesKeepTheirOrder() throws IOException {
    long[] indices = new Random(1).longs(5000, 0, Long.MAX_VALUE).toArray();
    StringBuilder text = new StringBuilder("1 7:1\n".repeat(50_000));
    for (long index : indices) {
      text.append("0 ").append(index).append(":2\n");
    }
    Path file = write("a", text.toString());
    assertThat(Cells.read(file)).isEqualTo(SlowParsers.libsvm(text.toString()));
    assertThat(Cells.names(file).stream().map(Long::valueOf).toList()).hasSize(5001).isSorted();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          1,2 1:1                 | '1,2' is several labels
          1:0.5 1:1               | '1:0.5' is no label: the label is missing, or has a weight
          qid:1 1:1               | 'qid:1' stands where the label belongs
          yes 1:1                 | 'yes' is not a number
          1 qid:1 1:1             | this row has a qid, but the first has none
          1 1:1 qid:1             | 'qid:1' is misplaced
          1 2:1 2:3               | '2:3' repeats index 2
          1 5:1 2:1 7:1 5:4       | '5:4' repeats index 5
          1 -2:1                  | '-2:1' has a negative index
          1 9223372036854775808:1 | '9223372036854775808:1' has an index above the limit
          1 1.5:1                 | '1.5:1' has an index that is not a whole number
          1 4                     | '4' is not index:value
          1 4: 1                  | '4:' has no value
          1 4:1,5                 | '4:1,5' has a comma
          1 4:1f                  | '4:1f' has a value that is not a number
          1 4:1\u00a05:1          | '4:1\\u00a05:1' has a value that is not a number
          """)
  void aFaultNamesFileLineAndToken(String line, String problem) throws IOException {
    Path file = write("a", "# top\n1 1:1\n" + line + "\n1 also wrong\n");
    assertThatThrownBy(() -> Cells.read(file))
        .isInstanceOf(GHistException.class)
        .hasMessageStartingWith(file + ", line 3: " + problem);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1,2 1:1", "1:1 2:1", "1 a:1", "1 qid:x 1:1", "Title\n1 1:1", "1 -1:1"})
  void aFaultyFirstLineIsStillTakenForLibsvm(String text) throws IOException {
    Path file = write("a", text);
    assertThatThrownBy(() -> Cells.read(file)).hasMessageStartingWith(file + ", line 1: '");
  }

  @Test
  void severalFilesShareTheirFeatures() throws IOException {
    Cells cells = Cells.read(write("a", "1 2:1"), write("b", "# none"), write("c.gz", "2 0:3"));
    assertThat(cells).isEqualTo(SlowParsers.libsvm("1 2:1\n2 0:3"));
  }

  @Test
  void aQidIsOnAllRowsOfAllFiles() throws IOException {
    Path[] files = {write("a", "1 qid:1 1:1"), write("b", "1 qid:2\n1 1:1")};
    assertThatThrownBy(() -> Cells.read(files))
        .hasMessageStartingWith(files[1] + ", line 2: this row has no qid");
  }

  @ParameterizedTest
  @CsvSource({"a, false", "a.gz, true"})
  void randomRowsReadBack(String name, boolean grouped) throws IOException {
    String text = TextSamples.libsvm(new Random(2), 2000, 40, grouped);
    assertThat(text.length()).isGreaterThan(2 * TextBlocks.BYTES);
    assertThat(Cells.read(write(name, text))).isEqualTo(SlowParsers.libsvm(text));
  }

  @Test
  void entriesOutgrowTheRoomThatASampleSuggests() throws IOException {
    String rows = TextSamples.libsvm(new Random(3), 600, 40, false);
    String text = rows + "# 1:1 and a remark\n".repeat(100) + rows;
    assertThat(text.length())
        .as("one sample, in the middle")
        .isBetween(TextBlocks.BYTES, 2 * TextBlocks.BYTES - 1);
    assertThat(Cells.read(write("a", text)).entries())
        .isEqualTo(SlowParsers.libsvm(text).entries());
  }

  @Test
  void anIndexBeyondInt32LeavesTheRoomOfThoseBeforeIt() throws IOException {
    String text = TextSamples.libsvm(new Random(4), 2000, 40, false) + "1 4000000000:2\n";
    assertThat(Cells.read(write("a", text)).entries())
        .isEqualTo(SlowParsers.libsvm(text).entries());
  }

  @ParameterizedTest
  @CsvSource({"agaricus.libsvm, 6513, 126, 143286", "a9a.libsvm.gz, 32560, 122, 451578"})
  void publicFiles(String name, long rows, int features, int entries) throws IOException {
    Path file =
        SharedData.files("public").stream().filter(it -> it.endsWith(name)).findAny().orElseThrow();
    Cells cells = Cells.read(file);
    assertThat(cells.rows()).isEqualTo(rows);
    assertThat(cells.features()).isEqualTo(features);
    assertThat(cells.entries().size()).isEqualTo(entries);
    try (InputStream stored = Files.newInputStream(file);
        InputStream in = name.endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
      assertThat(cells).isEqualTo(SlowParsers.libsvm(new String(in.readAllBytes(), UTF_8)));
    }
  }

  private Path write(String name, String text) throws IOException {
    return TextSamples.write(folder.resolve(name), text);
  }
}
