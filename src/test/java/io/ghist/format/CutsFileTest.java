package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ghist.GHist;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import io.ghist.testing.Columns;
import io.ghist.testing.Samples;
import io.ghist.testing.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CutsFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, -999, 0.1, 1e300, Double.NEGATIVE_INFINITY})
  void extremeCutsOfEveryTypeReadBackExactly(double missing) {
    SplittableRandom random = new SplittableRandom(1);
    List<HostColumn> columns =
        Stream.of(ColumnType.values())
            .map(
                type -> Columns.random("\"größe\"\n" + type, type, Shape.EXTREMES, 2000, 0, random))
            .toList();
    Path json = folder.resolve("cuts.json");
    Path saved = folder.resolve("index.ghist");
    try (GHistIndexMatrix index =
        GHist.builder().missing(missing).build().index(Table.of(columns))) {
      CutsFile.write(index.cuts(), json);
      IndexFile.write(index, saved);
      assertThat(CutsFile.read(json)).isEqualTo(index.cuts());
      assertThat(CutsFile.read(saved)).isEqualTo(index.cuts());
    }
  }

  @Test
  void infinityIsAStringAndHitCountsComeAlong() throws IOException {
    Path file = folder.resolve("cuts.json");
    try (GHistIndexMatrix index =
        GHist.builder().build().index(Samples.x(0, 0, 0.5, Double.POSITIVE_INFINITY))) {
      CutsFile.write(index, file);
    }
    assertThat(new ObjectMapper().readTree(file.toFile()).at("/features/0").toString())
        .contains(
            "\"name\":\"x\"",
            "\"type\":\"float64\"",
            "\"cuts\":[0.5,\"Infinity\"]",
            "\"hitCounts\":[2,1,1]");
  }

  @Test
  void fieldsMayComeInAnyOrderAmongOthers() throws IOException {
    HistogramCuts cuts =
        read("{'note': {'a': [1]}, 'features': [{'cuts': [2, 5], 'type': 'int64', 'name': 'x'}]}");
    assertThat(cuts.feature(0).values()).containsExactly(2L, 5L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                                             | a JSON object
          a,b                                                            | line 1
          {'features': [                                                 | whole JSON
          {'features': []}                                               | no features
          {'version': 2}                                                 | version 2
          {'features': [{'name': 'x'}]}                                  | needs
          {'features': [{'name': 'x', 'type': 'text', 'cuts': []}]}      | none of
          {'features': [{'name': 'x', 'type': 'int64', 'cuts': [2, 1]}]} | increasing
          {'features': [{'name': 'x', 'type': 'int64', 'cuts': [1.5]}]}  | is no int64
          {'features': [{'name': 'x', 'type': 'uint64', 'cuts': [-1]}]}  | is no uint64
          {'features': [{'name': 'x', 'type': 'float32', 'cuts': ['NaN']}]} | increasing
          """)
  void badCutsAreRefused(String json, String reason) {
    assertThatThrownBy(() -> read(json))
        .isInstanceOf(GHistException.class)
        .hasMessageContainingAll("cuts.json", reason);
  }

  private HistogramCuts read(String json) throws IOException {
    return CutsFile.read(Files.writeString(folder.resolve("cuts.json"), json.replace('\'', '"')));
  }
}
