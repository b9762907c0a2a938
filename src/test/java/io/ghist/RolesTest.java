package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.Column;
import io.ghist.data.Table;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import io.ghist.testing.Samples;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which columns become features, and the tables that are refused. */
class RolesTest {
  private final Table table =
      Table.of(
          Stream.of("b", "y", "id", "w", "a")
              .map(name -> Column.of(name, new int[] {1, 2}))
              .toList());

  @Test
  void theFeaturesAreTheOtherColumnsInTheirOrder() {
    HistogramCuts cuts = GHist.builder().label("y").weight("w").ignore("id").build().cuts(table);
    assertThat(cuts.features()).extracting(FeatureCuts::name).containsExactly("b", "a");
  }

  @Test
  void anUnknownColumnIsNamedBesideThoseThatExist() {
    refuses(
        GHist.builder().label("z"), table, "no column 'z' for the label; its columns are 'b', 'y'");
    refuses(GHist.builder().weight("z"), table, "no column 'z' for the weight");
    refuses(GHist.builder().ignore("z"), table, "no column 'z' to ignore");
  }

  @Test
  void aTableThatGivesNoCutsIsRefused() {
    refuses(GHist.builder().label("x"), Samples.x(1), "no column left");
    refuses(GHist.builder(), Samples.x(), "no rows");
  }

  @Test
  void anAmbiguousColumnIsRefused() {
    refuses(GHist.builder().label("y").ignore("y"), table, "both ignored and used");
    Column column = Column.of("x", new int[1]);
    refuses(GHist.builder(), Table.of(column, column), "several columns named 'x'");
  }

  private static void refuses(GHist.Builder builder, Table table, String message) {
    assertThatThrownBy(() -> builder.build().index(table))
        .isInstanceOf(GHistException.class)
        .hasMessageContaining(message);
  }
}
