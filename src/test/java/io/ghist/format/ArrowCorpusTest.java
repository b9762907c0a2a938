package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.ghist.GHist;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.support.GHistException;
import io.ghist.testing.ArrowData;
import io.ghist.testing.SharedData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Arrow's integration files are read as Arrow's own reader reads them, or refused clearly. */
class ArrowCorpusTest {
  @TestFactory
  Stream<DynamicTest> arrowFiles() throws IOException {
    return SharedData.files("formats/arrow").stream()
        .filter(file -> file.toString().matches(".*\\.(arrow_file|stream)"))
        .map(
            file ->
                dynamicTest(
                    file.getParent().getFileName() + "/" + file.getFileName(), () -> check(file)));
  }

  @Test
  void parquetIsRefused() throws IOException {
    assertThat(SharedData.files("formats/parquet"))
        .allSatisfy(file -> checkRefused(file, "not an Arrow IPC file"));
  }

  private static void check(Path file) throws IOException {
    String folder = file.getParent().getFileName().toString();
    if (folder.endsWith("bigendian")) {
      checkRefused(file, "big-endian");
    } else if (folder.endsWith("compression")) {
      checkRefused(file, "compressed");
    } else {
      try (OpenTable open = TableFiles.open(file)) {
        checkRead(open.table(), file);
      }
    }
  }

  private static void checkRead(Table table, Path file) throws IOException {
    if (file.toString().contains("decimal32")) {
      // Arrow's Java reader knows only decimals of 128 and 256 bits.
      assertThat(table.unreadable()).extracting(Table.Unreadable::type).containsOnly("Decimal");
      return;
    }
    if (file.toString().contains("duplicate_fieldnames")) {
      // It also takes a struct's fields of one name for a single field.
      assertThat(table.names()).containsExactly("ints", "ints", "struct");
      checkRefused(file, "several columns named 'ints'");
      return;
    }
    List<ArrowData.Values> all = ArrowData.read(file);
    List<ArrowData.Values> numeric = all.stream().filter(ArrowData.Values::isNumeric).toList();
    assertThat(table.unreadable()).hasSize(all.size() - numeric.size());
    assertThat(table.columns())
        .zipSatisfy(
            numeric,
            (column, expected) -> {
              assertThat(column.name()).isEqualTo(expected.field().getName());
              assertThat(ArrowData.cells((HostColumn) column)).isEqualTo(expected.cells());
            });
    if (!table.unreadable().isEmpty()) {
      checkRefused(file, "column");
    }
  }

  private static void checkRefused(Path file, String reason) {
    assertThatThrownBy(() -> GHist.builder().build().index(file))
        .isInstanceOf(GHistException.class)
        .hasMessageContainingAll(file.toString(), reason);
  }
}
