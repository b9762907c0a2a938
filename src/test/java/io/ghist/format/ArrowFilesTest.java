package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.GHist;
import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.data.Unit;
import io.ghist.support.GHistException;
import io.ghist.testing.ArrowData;
import io.ghist.testing.Columns;
import io.ghist.testing.Indexes;
import io.ghist.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowFilesTest {
  @TempDir Path folder;

  @Test
  void severalFilesAreOneTable() throws IOException {
    try (OpenTable open =
        TableFiles.open(
            List.of(write("a.arrow", Samples.x(3, 1)), write("b.stream", Samples.x(2))))) {
      assertThat(Indexes.bins(GHist.builder(), open.table())).containsExactly(2, 0, 1);
    }
  }

  /** With 300 rows in a batch, only the last is short. */
  @ParameterizedTest
  @ValueSource(ints = {7, 300})
  void shortBatchesAreJoined(int batchRows) throws IOException {
    String[] texts = new String[1000];
    Arrays.setAll(texts, row -> row % 50 == 0 ? null : "t" + row % 13);
    HostColumn holes = Column.of("holes", texts).meaning(Unit.NONE);
    HostColumn number = Column.of("number", IntStream.range(0, texts.length).toArray());
    Path file = write("a.arrow", Columns.inBatches(Table.of(holes, number), batchRows));

    try (OpenTable open = TableFiles.open(file)) {
      assertThat(open.table().columns())
          .map(column -> ParquetFilesTest.texts((HostColumn) column))
          .containsExactly(ParquetFilesTest.texts(holes), ParquetFilesTest.texts(number));
      assertThat(((HostColumn) open.table().columns().getLast()).chunks()).hasSizeLessThan(10);
    }
  }

  @Test
  void filesWithOtherColumnsAreRefused() throws IOException {
    List<Path> files =
        List.of(
            write("a.arrow", Samples.x(1)), write("b.arrow", Table.of(Column.of("x", new int[1]))));
    assertThatThrownBy(() -> TableFiles.open(files))
        .hasMessageContainingAll("b.arrow has int32 column 'x'", "a.arrow has float64");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table.arrow", "table.stream"})
  void aFileCutAnywhereIsRefused(String name) throws IOException {
    Path file = write(name, Columns.inBatches(Samples.x(1, 2, 3, 4), 2));
    byte[] whole = Files.readAllBytes(file);
    for (int length = 0; length < whole.length; length++) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> TableFiles.open(file), "%d bytes", length)
          .isInstanceOf(GHistException.class)
          .hasMessageContaining(length == 0 ? "is empty" : length < 8 ? name : "is truncated");
    }
  }

  /** Arrow has no checksums, so some damage cannot be noticed. */
  @ParameterizedTest
  @ValueSource(strings = {"table.arrow", "table.stream"})
  void aChangedByteIsReadOrRefusedClearly(String name) throws IOException {
    Path file = write(name, Columns.inBatches(Samples.x(1, 2, 3, 4), 2));
    byte[] bytes = Files.readAllBytes(file);
    int refused = 0;
    for (int at = 0; at < bytes.length; at++) {
      byte[] changed = bytes.clone();
      changed[at] ^= (byte) 0xFF;
      try {
        GHist.builder().build().index(Files.write(file, changed)).close();
      } catch (GHistException e) {
        assertThat(e).hasMessageContaining(name);
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  private Path write(String name, Table table) throws IOException {
    return ArrowData.write(table, folder.resolve(name));
  }
}
