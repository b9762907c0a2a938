package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.GHist;
import io.ghist.data.Column;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Layout;
import io.ghist.support.GHistException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class IndexPartsTest {
  private static final int[] ENDS = {0, 70_000, 70_000, 70_003, 140_000, 150_000};
  private static final int PARTS = 5;
  private static final int ROWS = ENDS[PARTS];

  @TempDir Path folder;
  @TempDir Path outputs;

  private final double[] values =
      new SplittableRandom(1).doubles(ROWS).map(x -> x < 0.3 ? Double.NaN : x).toArray();

  /** Each part sees other texts, and only some a null. */
  private final String[] labels =
      IntStream.range(0, ROWS)
          .mapToObj(row -> row == 99_999 ? null : "class " + (9 - row / 20_000))
          .toArray(String[]::new);

  @ParameterizedTest
  @EnumSource(Layout.class)
  void partsReadAndSaveAsTheWholeDoes(Layout layout) throws IOException {
    GHist ghist = settings().layout(layout).build();
    HistogramCuts cuts = writeParts(ghist);
    Files.createFile(folder.resolve("_SUCCESS"));
    Files.createFile(folder.resolve(".part-00000-of-00005.ghist.crc"));

    IndexFile.verify(folder);
    try (GHistIndexMatrix joined = IndexFile.read(folder);
        GHistIndexMatrix whole = ghist.index(rows(0, ROWS))) {
      assertThat(joined.column(0)).isEqualTo(whole.column(0));
      for (int row : new int[] {0, 65_536, 69_999, 70_000, 70_002, 70_003, ROWS - 1}) {
        assertThat(joined.row(row)).isEqualTo(whole.row(row));
        assertThat(joined.label().orElseThrow().getText(row)).isEqualTo(labels[row]);
      }
      IndexFile.write(joined, outputs.resolve("joined"));
      IndexFile.write(whole, outputs.resolve("whole"));
    }
    assertThat(Files.mismatch(outputs.resolve("joined"), outputs.resolve("whole"))).isEqualTo(-1);
    assertThat(CutsFile.read(folder)).isEqualTo(cuts);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2, PARTS - 1})
  void aLostPartIsNamed(int lost) throws IOException {
    writeParts(settings().build());
    Files.delete(part(lost));

    checkRefused("lacks " + part(lost).getFileName());
  }

  @Test
  void aPartOfAnotherIndexIsRefused() throws IOException {
    HistogramCuts cuts = writeParts(settings().build());
    Table table = rows(0, 10);

    settings().build().save(table, part(1));
    checkRefused("same cuts");
    settings().bits(16).build().save(table, cuts, part(1));
    checkRefused("same layout and width");
    GHist.builder().ignore("y", "g").build().save(table, cuts, part(1));
    checkRefused("same label column");
    Files.copy(part(0), folder.resolve("part-00000-of-00002.ghist"));
    checkRefused("same number of parts");
  }

  @Test
  void aFolderWithoutPartsIsRefused() {
    checkRefused("without the parts of an index");
  }

  private static GHist.Builder settings() {
    return GHist.builder().label("y").group("g");
  }

  private HistogramCuts writeParts(GHist ghist) {
    HistogramCuts cuts = ghist.cuts(rows(0, ROWS));
    for (int p = 0; p < PARTS; p++) {
      ghist.save(rows(ENDS[p], ENDS[p + 1]), cuts, part(p));
    }
    return cuts;
  }

  private Table rows(int from, int to) {
    return Table.of(
        Column.of("x", Arrays.copyOfRange(values, from, to)),
        Column.of("y", Arrays.copyOfRange(labels, from, to)),
        Column.of("g", IntStream.range(from, to).toArray()));
  }

  private Path part(int number) {
    return folder.resolve("part-%05d-of-%05d.ghist".formatted(number, PARTS));
  }

  private void checkRefused(String reason) {
    assertThatThrownBy(() -> IndexFile.read(folder))
        .isInstanceOf(GHistException.class)
        .hasMessageContaining(reason);
  }
}
