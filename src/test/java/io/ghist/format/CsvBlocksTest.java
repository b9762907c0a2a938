package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.Categories;
import io.ghist.data.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of many blocks, where what settles a column comes late. */
class CsvBlocksTest {
  private static final String PADDING = "x".repeat(200);
  private static final int ROWS = 3 * TextBlocks.BYTES / PADDING.length();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "1, 1.5, float64, 1.0, 1.5",
    "1, 18446744073709551615, uint64, 1, 18446744073709551615",
    "9223372036854775808, 0.5, float64, 9.223372036854776E18, 0.5",
    "NA, 7, int64, null, 7",
    "NA, 0.5, float64, null, 0.5",
    "NA, word, text, null, word",
    "True, maybe, text, True, maybe",
    "01/02/2024, 01/13/2024, date, 2024-01-02, 2024-01-13",
    "01/02/2024, 13/01/2024, date, 2024-02-01, 2024-01-13",
    "2024-01-02, 2024-01-02 00:00:00.5, timestamp[ms], 2024-01-02T00:00, 2024-01-02T00:00:00.500"
  })
  void aLateCellSettlesTheType(String early, String late, String type, String first, String last)
      throws IOException {
    assertThat(Texts.read("ignore=p", write("a", early, late)).columns())
        .containsExactly("v " + type + ":" + (" " + first).repeat(ROWS) + " " + last);
  }

  @ParameterizedTest
  @CsvSource({
    "1, oops, 'oops'' among numbers'",
    "9007199254740993, 0.5, line 2: column 'v' has '9007199254740993'",
    "0.5, '1,5', --decimal",
    "13/01/2024, 01/13/2024, no one order",
    "9999-12-31, 2024-01-02 00:00:00.000000001, no one unit"
  })
  void aLateCellSetsTheColumnAside(String early, String late, String problem) throws IOException {
    assertThat(Texts.read(null, write("a.gz", early, late)).problems())
        .singleElement()
        .asString()
        .contains(problem);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "a.gz"})
  void quotesMaySpanBlocks(String name) throws IOException {
    String cell = (PADDING + ";\"\n").repeat(ROWS);
    String quoted = "\"" + cell.replace("\"", "\"\"") + "\"";
    String text = "v;n\n" + "a;1\n".repeat(99) + quoted + ";2\nb;3\n";
    Path file = TextSamples.write(folder.resolve(name), text);
    assertThat(Texts.read(null, file).columns().getFirst())
        .isEqualTo("v text:" + " a".repeat(99) + " " + cell + " b");
    TextSamples.write(file, text + "c\n");
    assertThatThrownBy(() -> Texts.read(null, file))
        .hasMessageContaining("line " + (ROWS + 103) + ": this row has 1 field");
  }

  @Test
  void tooManyTextsSetOnlyTheirColumnAside() throws IOException {
    String rows =
        IntStream.rangeClosed(0, Categories.MAX_DISTINCT)
            .mapToObj(i -> "k" + i + ",1\n")
            .collect(Collectors.joining());
    try (OpenTable open = TableFiles.open(TextSamples.write(folder.resolve("a"), "v,n\n" + rows))) {
      assertThat(open.table().columns()).hasSize(1);
      assertThat(open.table().unreadable().stream().map(Table.Unreadable::problem))
          .singleElement()
          .asString()
          .contains("distinct texts", "--ignore v");
    }
  }

  private Path write(String name, String early, String late) throws IOException {
    String rows = (early + ";" + PADDING + "\n").repeat(ROWS);
    return TextSamples.write(folder.resolve(name), "v;p\n" + rows + late + ";y\n");
  }
}
