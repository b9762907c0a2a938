package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.SparseMatrix;
import io.ghist.support.GHistException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables of cases, a semicolon ends a line. */
class MatrixMarketFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          coordinate real general;2 3 2;2 3 1e1;1 1 -.5           | 1,3=10.0 0,1=-0.5
          COORDINATE Real General ;% a;;2 2 1 ;% b; 1  2 nan;;    | 0,2=NaN
          coordinate integer general;1 1 1;1 1 9007199254740993   | 0,1=9007199254740993
          coordinate integer general;1 1 1;1 1 -9223372036854775808 | 0,1=-9223372036854775808
          coordinate pattern general;2 2 1;2 1                    | 1,1=1
          coordinate real symmetric;2 2 2;1 1 4;2 1 5             | 0,1=4.0 1,1=5.0 0,2=5.0
          coordinate integer skew-symmetric;2 2 2;2 1 5;2 2 0     | 1,1=5 0,2=-5 1,2=0
          coordinate real general;2 2 0                           | ''
          """)
  void eachFormIsRead(String text, String entries) throws IOException {
    assertThat(Cells.read(write("a", text)).text()).isEqualTo(entries);
  }

  @Test
  void rowsAndFeaturesCountFromOne() throws IOException {
    Path file = write("a", "coordinate pattern general;5 3 1;2 2");
    assertThat(Cells.names(file)).containsExactly("1", "2", "3");
    try (OpenTable open = TableFiles.open(file)) {
      SparseMatrix matrix = open.table().sparse().getFirst().matrix().get();
      assertThat(matrix.naming().firstRow()).isEqualTo(1);
      assertThat(matrix.rowsOfEntries()).isInstanceOf(SparseMatrix.Indices.class);
      assertThat(open.table().rows()).isEqualTo(5);
    }
  }

  @Test
  void billionsOfColumnsKeepThoseInUse() throws IOException {
    Path file = write("a", "coordinate pattern general;4194336 9000000000 2;1 8000000000;2 3");
    assertThat(Cells.names(file)).containsExactly("3", "8000000000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          array real general;1 1;1                       | format 'array'; ghist reads only coordinate
          coordinate complex general;1 1 0               | field 'complex'
          coordinate real hermitian;1 1 0                | symmetry 'hermitian'
          coordinate pattern skew-symmetric;1 1 0        | cannot be skew-symmetric
          coordinate real;1 1 0                          | needs a banner
          coordinate real general;% only this            | ends before its size line
          coordinate real general;%;2 2                  | line 3: the size line must hold
          coordinate real general;2 -2 0                 | line 2: '-2' is not a count
          coordinate real general;2 2 0 0                | line 2: '0' is one too many
          coordinate real symmetric;2 3 0                | line 2: a matrix of 2 rows and 3 columns
          coordinate real general;67108881 1 1;1 1 1     | line 2: 67108881 rows are too many
          coordinate real general;3000000000 1 900000000 | line 2: the table has more rows than
          coordinate real general;2 2 9000000000;1 1 1   | line 2: the size line declares 9000000000 entries, but the file has 1
          coordinate real general;2 2 1;1 1 1;2 2 1      | line 2: the size line declares 1 entries, but the file has 2
          coordinate real general;2 2 2;1 1 1;3 1 1      | line 4: '3' is not a row from 1 to 2
          coordinate real general;2 2 1;1 0 1            | line 3: '0' is not a column from 1 to 2
          coordinate real general;2 2 1;1 1              | line 3: the value is missing
          coordinate real general;2 2 1;1 1 1,5          | line 3: '1,5' is not a number
          coordinate pattern general;2 2 1;1 1 7         | line 3: '7' is one too many
          coordinate integer general;2 2 1;1 1 1.5       | line 3: '1.5' is not a 64-bit integer
          coordinate real skew-symmetric;2 2 1;1 1 2     | line 3: '2' lies on the diagonal
          coordinate integer skew-symmetric;2 2 1;2 1 -9223372036854775808 | has no negative
          """)
  void aFaultIsNamed(String text, String problem) throws IOException {
    Path file = write("a", text);
    assertThatThrownBy(() -> Cells.read(file))
        .isInstanceOf(GHistException.class)
        .hasMessageStartingWith(file.toString())
        .hasMessageContaining(problem);
  }

  @Test
  void severalFilesAreStacked() throws IOException {
    Path first = write("a", "coordinate real general;3 2 1;1 2 7");
    Cells cells = Cells.read(first, write("b.gz", "coordinate real symmetric;2 2 1;2 1 8"));
    assertThat(cells.text()).isEqualTo("0,2=7.0 4,1=8.0 3,2=8.0");
    assertThat(cells.rows()).isEqualTo(5);
    Path wider = write("c", "coordinate real general;1 3 0");
    assertThatThrownBy(() -> Cells.read(first, wider))
        .hasMessageContainingAll("c has 3 float64 columns", "a has 2 float64 columns");
  }

  @ParameterizedTest
  @CsvSource({"a, real skew-symmetric", "a.gz, integer general", "a, pattern symmetric"})
  void randomEntriesReadBack(String name, String kind) throws IOException {
    String text = TextSamples.matrixMarket(new Random(3), kind, 100_000, 25_000);
    assertThat(text.length()).isGreaterThan(TextBlocks.BYTES);
    assertThat(Cells.read(TextSamples.write(folder.resolve(name), text)))
        .isEqualTo(SlowParsers.matrixMarket(text));
  }

  private Path write(String name, String text) throws IOException {
    return TextSamples.write(
        folder.resolve(name), "%%matrixMarket matrix " + text.replace(';', '\n'));
  }
}
