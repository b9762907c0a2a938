package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.GHist;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PandasPartsTest {
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "feather"})
  void integersJoinFloatsUnlessThatRoundsThem(String format) {
    Texts table = Texts.read(null, part("whole", format), part("gaps", format));
    assertThat(table.columns()).containsExactly("x float64: 1.0 2.0 3.0 null");
    assertThat(table.problems().getFirst()).contains("'big'", "round the 9007199254740993");
    assertThat(Texts.read(null, part("gaps", format), part("whole", format)).columns())
        .containsExactly("x float64: 3.0 null 1.0 2.0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "feather"})
  void onlySomePartsMayHaveARowIndex(String format) {
    GHist ghist = GHist.builder().ignore("big").build();
    try (OpenTable open = ghist.open(List.of(part("whole", format), part("gaps", format)))) {
      assertThat(open.table().marks().rowNames()).containsExactly("__index_level_0__");
      assertThat(ghist.cuts(open.table()).features()).hasSize(1);
    }
  }

  private static Path part(String name, String format) {
    String resource = "/parquet/part-" + name + "." + format;
    return Path.of(URI.create(PandasPartsTest.class.getResource(resource).toString()));
  }
}
