package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArffFilesTest {
  private static final String HEADER =
      "@relation r\n@attribute n real\n@attribute k {1,2}\n@data\n";

  @TempDir Path folder;

  @Test
  void attributesHaveTheirDeclaredTypes() throws IOException {
    String text =
        """
        % it's a comment
        @RELATION 'a b'
        @ATTRIBUTE 'the size' NUMERIC
        @attribute k{1, 'a, b', NA} % another
        @attribute s string
        @attribute d date "yyyy-MM-dd HH:mm:ss"
        @DATA
        1.5, 1, 'it\\'s', "2024-01-02 03:04:05"
        % it's one more

        ?,'a, b',7,?
        2,NA,?,?
        """;
    assertThat(Texts.read(null, write("a.gz", text)).columns())
        .containsExactly(
            "the size float64: 1.5 null 2.0",
            "k text: 1 a, b NA",
            "s text: it's 7 null",
            "d timestamp[s]: 2024-01-02T03:04:05 null null");
  }

  @Test
  void aValueMustFitItsDeclaration() throws IOException {
    assertThat(Texts.read(null, write("a", HEADER + "x,3\n")).all())
        .contains("column 'n' has 'x'", "column 'k' has '3'");
  }

  @Test
  void partsNeedTheSameAttributes() throws IOException {
    Path first = write("a", HEADER + "1,1\n");
    assertThat(Texts.read(null, first, write("b", HEADER + "0.5\t2\n")).all())
        .isEqualTo("n float64: 1.0 0.5 / k text: 1 2");
    Path other = write("c", HEADER.replace("{1,2}", "real"));
    assertThatThrownBy(() -> Texts.read(null, first, other))
        .hasMessageContainingAll("numeric column 'k'", "nominal column 'k'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          @data  | @data\\n{0 1}    | line 5: this is a sparse row
          @data  | @data\\n1,1,{2}  | line 5: this row has 3 fields
          @data  | %                | without an @data line
          real   | relational       | line 2: '@attribute n relational' is not
          k {    | n {              | repeats the name
          """)
  void aFaultIsNamed(String right, String wrong, String message) throws IOException {
    Path file = write("a", HEADER.replace(right, wrong.translateEscapes()));
    assertThatThrownBy(() -> Texts.read(null, file)).hasMessageContaining(message);
  }

  private Path write(String name, String text) throws IOException {
    return TextSamples.write(folder.resolve(name), text);
  }
}
