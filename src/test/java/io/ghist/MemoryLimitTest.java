package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.Table;
import io.ghist.format.IndexFile;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.IndexInfo;
import io.ghist.index.Layout;
import io.ghist.support.GHistException;
import io.ghist.support.Sizes;
import io.ghist.testing.Columns;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.Samples;
import io.ghist.testing.Shape;
import io.ghist.testing.SparseCase;
import io.ghist.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MemoryLimitTest {
  private static final long LIMIT = 1 << 20;
  private static final int ROWS = 150_001;

  @TempDir Path folder;

  @OnBothBackEnds
  void everyTypeIsSavedAlikeWithAndWithoutWeights(TestDevices device) throws IOException {
    Table table = Columns.inBatches(Samples.everyType(ROWS), 7_001);
    checkSameBytes(device, table, settings -> settings.label("y").weight("w"));
    checkSameBytes(device, table, settings -> settings.label("y").ignore("w").maxBins(1000));
  }

  @OnBothBackEnds
  void mostlyMissingColumnsBecomeSparseWindowByWindow(TestDevices device) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    List<Column> columns = new ArrayList<>();
    for (int f = 0; f < 30; f++) {
      columns.add(Columns.random("f" + f, ColumnType.FLOAT32, Shape.NORMAL, ROWS, 0.9, random));
    }
    String[] texts = {"yes", "no", null};
    columns.add(
        Column.of("y", random.ints(ROWS, 0, 3).mapToObj(i -> texts[i]).toArray(String[]::new)));

    IndexInfo info = checkSameBytes(device, Table.of(columns), settings -> settings.label("y"));

    assertThat(info.layout()).isEqualTo(Layout.SPARSE);
    assertThat(info.carried()).isEqualTo(Map.of("label", "y"));
  }

  @OnBothBackEnds
  void aMissingCellInTheLastWindowWidensEveryRow(TestDevices device) throws IOException {
    double[] values = Samples.upTo(1_000_000);
    HistogramCuts cuts = GHist.builder().maxBins(256).build().cuts(Samples.x(values));
    values[values.length - 1] = Double.NaN;
    Path file = folder.resolve("index");

    assertThat(limited(device.builder()).save(Samples.x(values), cuts, file).bits()).isEqualTo(16);

    IndexFile.verify(file);
  }

  @ParameterizedTest
  @EnumSource(SparseCase.Form.class)
  void sparseInputGoesThroughTemporaryFiles(SparseCase.Form form) throws IOException {
    Table table =
        Table.of(
            new SparseCase(70_000, 12, ColumnType.FLOAT32, new SplittableRandom(2)).matrix(form));
    for (Layout layout : Layout.values()) {
      checkSameBytes(TestDevices.CPU, table, settings -> settings.layout(layout));
    }
  }

  @Test
  void aSearchWithLittleRoomFindsTheSameCuts() {
    Table table = Samples.x(new SplittableRandom(3).doubles(3_000_000).toArray());

    assertThat(limited(GHist.builder()).cuts(table)).isEqualTo(GHist.builder().build().cuts(table));
  }

  @Test
  void onlyWhatGoesPastTheLimitNeedsTheFolderAndClosingGivesTheRoomBack() {
    Path absent = folder.resolve("absent");
    GHist ghist = GHist.builder().memory(LIMIT).temporaryFolder(absent).build();
    Table table = Table.of(Column.of("x", new byte[400_000]));

    for (int i = 0; i < 3; i++) {
      try (GHistIndexMatrix _ = ghist.index(table)) {
        assertThatThrownBy(() -> ghist.index(table))
            .isInstanceOf(GHistException.class)
            .hasMessageContainingAll("temporary file", absent.toString());
      }
    }
  }

  @Test
  void aSavedIndexOfDenseInputNeedsNoTemporaryFile() {
    GHist ghist = GHist.builder().memory(LIMIT).temporaryFolder(folder.resolve("absent")).build();

    IndexInfo info =
        ghist.save(Table.of(Column.of("x", new byte[5_000_000])), folder.resolve("index"));

    assertThat(info.indexBytes()).isEqualTo(5_000_000);
    IndexFile.verify(folder.resolve("index"));
  }

  @Test
  void savingRefusesToReplaceItsInput() throws IOException {
    Path file = Files.writeString(folder.resolve("in.csv"), "x\n1.5\n2.5\n");

    assertThatThrownBy(() -> GHist.builder().build().save(file, file))
        .hasMessageContaining("also an input");
    assertThat(file).hasContent("x\n1.5\n2.5\n");
  }

  @ParameterizedTest
  @CsvSource({
    "512M, 536870912",
    "1.5g, 1610612736",
    "2 GB, 2147483648",
    "64MiB, 67108864",
    "4Gi, 4294967296"
  })
  void sizesReadAsPeopleWriteThem(String text, long bytes) {
    assertThat(Sizes.parse(text)).isEqualTo(bytes);
  }

  /** Compares each way to a file under the limit with an index that is built whole on the CPU. */
  private IndexInfo checkSameBytes(
      TestDevices device, Table table, UnaryOperator<GHist.Builder> settings) throws IOException {
    Path expected = folder.resolve("expected");
    Path found = folder.resolve("found");
    GHist ghist = limited(settings.apply(device.builder()));
    try (GHistIndexMatrix whole = settings.apply(TestDevices.CPU.builder()).build().index(table);
        GHistIndexMatrix spooled = ghist.index(table)) {
      IndexFile.write(whole, expected);
      IndexFile.verify(expected);
      IndexFile.write(spooled, found);
      assertThat(Files.mismatch(expected, found)).isEqualTo(-1);
      assertThat(ghist.save(table, found)).isEqualTo(whole.info());
      assertThat(Files.mismatch(expected, found)).isEqualTo(-1);
      assertThat(ghist.save(table, whole.cuts(), found)).isEqualTo(whole.info());
      assertThat(Files.mismatch(expected, found)).isEqualTo(-1);
      assertThat(folder.toFile().list()).containsExactlyInAnyOrder("expected", "found");
      return whole.info();
    }
  }

  private GHist limited(GHist.Builder settings) {
    return settings.memory(LIMIT).temporaryFolder(folder).build();
  }
}
