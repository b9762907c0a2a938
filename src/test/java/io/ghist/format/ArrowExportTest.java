package io.ghist.format;

import static io.ghist.index.GHistIndexMatrix.MISSING;
import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.GHist;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.testing.ArrowData;
import io.ghist.testing.Samples;
import io.ghist.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArrowExportTest {
  @TempDir Path folder;

  /** The longest table takes more than one batch. */
  @ParameterizedTest
  @CsvSource({"8, 140001", "16, 65", "32, 1"})
  void holdsTheBinsByNameThenTheLabelAndWeight(int bits, int rows) throws IOException {
    Table table = Samples.everyType(rows);
    try (GHistIndexMatrix index =
        Samples.labelled(TestDevices.CPU).bits(bits).build().index(table)) {
      List<ArrowData.Values> columns = export(index);
      assertThat(columns).map(column -> column.field().getName()).isEqualTo(table.names().toList());
      for (int f = 0; f < index.features(); f++) {
        assertThat(columns.get(f).field().getType()).isEqualTo(new ArrowType.Int(bits, false));
        assertThat(columns.get(f).cells())
            .isEqualTo(
                Arrays.stream(index.column(f))
                    .mapToObj(bin -> bin == MISSING ? null : (double) bin)
                    .toList());
      }
      for (int i = index.features(); i < columns.size(); i++) {
        assertThat(columns.get(i).cells())
            .isEqualTo(ArrowData.cells((HostColumn) table.columns().get(i)));
      }
    }
  }

  @Test
  void theLastOf256BinsIsNotNull() throws IOException {
    try (GHistIndexMatrix index =
        GHist.builder().maxBins(256).build().index(Samples.x(Samples.upTo(256)))) {
      assertThat(export(index).getFirst().cells()).doesNotContainNull().endsWith(255.0);
    }
  }

  private List<ArrowData.Values> export(GHistIndexMatrix index) throws IOException {
    Path file = folder.resolve("bins.arrow");
    ArrowExport.write(index, file);
    return ArrowData.read(file);
  }
}
