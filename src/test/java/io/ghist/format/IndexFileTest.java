package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.GHist;
import io.ghist.data.Column;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.data.Unit;
import io.ghist.index.BinnedIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.HitCounts;
import io.ghist.index.Layout;
import io.ghist.index.RawBins;
import io.ghist.index.SparseCodes;
import io.ghist.index.Storage;
import io.ghist.support.GHistException;
import io.ghist.testing.ArrowData;
import io.ghist.testing.Columns;
import io.ghist.testing.Indexes;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.Samples;
import io.ghist.testing.TestDevices;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class IndexFileTest {
  /** The table of the stored file. */
  private static final Table SMALL =
      Table.of(
          Column.of("a", new float[] {0.5f, -999, 2.5f}),
          Column.of("b", new long[] {7, 7, -7}),
          Column.of("y", new int[] {0, 1, 0}),
          Column.of("w", new double[] {1, 2, 3}));

  private static final GHist FOR_SMALL = Samples.labelled(TestDevices.CPU).missing(-999).build();

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {8, 16, 32})
  void anIndexReadsBackWhole(int bits) {
    GHist ghist = Samples.labelled(TestDevices.CPU).missing(0).bits(bits).build();
    Table table = Samples.everyType(1001);
    try (GHistIndexMatrix built = ghist.index(table);
        GHistIndexMatrix read = IndexFile.read(save(ghist, table, "index"))) {
      assertThat(Indexes.contents(read)).isEqualTo(Indexes.contents(built));
      IndexFile.write(read, folder.resolve("again"));
    }
    assertThat(folder.resolve("again")).hasSameBinaryContentAs(folder.resolve("index"));
  }

  @Test
  void anIndexWithoutRowsReadsBack() {
    GHist ghist = GHist.builder().build();
    Path file = folder.resolve("index");
    try (GHistIndexMatrix index = ghist.index(Samples.x(), ghist.cuts(Samples.x(1, 2)))) {
      IndexFile.write(index, file);
    }
    try (GHistIndexMatrix read = IndexFile.read(file)) {
      assertThat(read.hitCounts(0)).containsExactly(0, 0);
    }
  }

  @OnBothBackEnds
  void theBytesDependOnNeitherDeviceNorThreadsNorBatches(TestDevices device) {
    Table table = Samples.everyType(20_001);
    Path expected = save(Samples.labelled(TestDevices.CPU).threads(1).build(), table, "expected");
    assertThat(
            save(
                Samples.labelled(device).threads(3).build(), Columns.inBatches(table, 77), "found"))
        .hasSameBinaryContentAs(expected);
  }

  @Test
  void aFileOfVersion1StillReads() {
    try (GHistIndexMatrix stored = IndexFile.read(Path.of("src/test/resources/version-1.ghist"));
        GHistIndexMatrix built = FOR_SMALL.index(SMALL)) {
      assertThat(Indexes.contents(stored)).isEqualTo(Indexes.contents(built));
    }
  }

  @Test
  void aSparseFileOfVersion1StillReads() {
    SparseMatrix matrix =
        SparseMatrix.csr(
            2, new int[] {0, 2, 2, 4}, new int[] {0, 1, 1, 0}, new double[] {-1, 7, 8, Double.NaN});
    Table table =
        Table.of(
            matrix,
            Column.of("y", new String[] {"yes", null, "no"}),
            Column.of("day", new int[] {1, 1, 2}).meaning(Unit.DATE));
    GHist ghist =
        GHist.builder()
            .label("y")
            .group("day")
            .categorical("1")
            .maxBins(2)
            .layout(Layout.SPARSE)
            .build();
    try (GHistIndexMatrix stored =
            IndexFile.read(Path.of("src/test/resources/version-1-sparse.ghist"));
        GHistIndexMatrix built = ghist.index(table)) {
      assertThat(Indexes.contents(stored)).isEqualTo(Indexes.contents(built));
      assertThat(stored.label().orElseThrow().getText(0)).isEqualTo("yes");
      assertThat(stored.group().orElseThrow().getText(2)).isEqualTo("1970-01-03");
    }
  }

  @Test
  void arrowsOwnReaderOpensIt() throws IOException {
    List<ArrowData.Values> columns = ArrowData.read(save(FOR_SMALL, SMALL, "index"));
    assertThat(columns)
        .extracting(column -> column.field().getName())
        .containsExactly("bins", "label", "weight");
    assertThat(columns.get(0).cells()).containsExactly(0.0, 1.0, 255.0, 1.0, 1.0, 0.0);
    assertThat(columns.get(1).cells()).containsExactly(0.0, 1.0, 0.0);
    assertThat(columns.get(2).cells()).containsExactly(1.0, 2.0, 3.0);
  }

  @ParameterizedTest
  @EnumSource(Layout.class)
  void aFlippedBitInAnyByteIsFound(Layout layout) throws IOException {
    Path file = saveSmall(layout);
    byte[] bytes = Files.readAllBytes(file);
    for (int at = 0; at < bytes.length; at++) {
      checkRefused(Files.write(file, flipped(bytes, at)), "damaged");
    }
  }

  @Test
  void damageInALaterBlockIsLocated() throws IOException {
    Path file =
        save(
            GHist.builder().bits(32).build(),
            Table.of(Column.of("x", new byte[1_200_000])),
            "index");
    IndexFile.verify(file);
    checkRefused(
        Files.write(file, flipped(Files.readAllBytes(file), 4_500_000)), "bytes 4194304 to");
  }

  @ParameterizedTest
  @EnumSource(Layout.class)
  void aFileCutAnywhereIsRefused(Layout layout) throws IOException {
    Path file = saveSmall(layout);
    byte[] bytes = Files.readAllBytes(file);
    for (int length = 0; length < bytes.length; length++) {
      String reason =
          length == 0 ? "empty" : length < IpcReader.MAGIC.length ? "damaged" : "truncated";
      checkRefused(Files.write(file, Arrays.copyOf(bytes, length)), reason);
    }
  }

  @Test
  void aNewerVersionIsNotCalledDamaged() throws IOException {
    Path file = save(FOR_SMALL, SMALL, "index");
    byte[] bytes = Files.readAllBytes(file);
    int seal = (int) IpcReader.footerStart(MemorySegment.ofArray(bytes)) - 32;
    ByteBuffer edit = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(seal + 4, 2);
    int contentEnd = (int) edit.getLong(seal + 16);
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, contentEnd, seal - contentEnd);
    checksum.update(bytes, seal + 4, bytes.length - seal - 4);
    edit.putInt(seal, (int) checksum.getValue());
    checkRefused(Files.write(file, bytes), "format version 2, and this ghist reads version 1");
  }

  @ParameterizedTest
  @CsvSource({"0, hit count is 1", "7, has bin 7 of 2 in row 1"})
  void verifyFindsBinsThatWereWrongWhenSaved(byte secondBin, String fault) {
    HistogramCuts cuts = GHist.builder().build().cuts(Samples.x(1, 2));
    BinnedIndex.Contents contents =
        new BinnedIndex.Contents(
            cuts,
            2,
            new Storage(8, null),
            new HitCounts(new long[][] {{1, 1}}, new long[1]),
            Map.of());
    MemorySegment bins = MemorySegment.ofArray(new byte[] {0, secondBin});
    Path file = folder.resolve("index");
    try (Arena arena = Arena.ofShared()) {
      IndexFile.write(GHistIndexMatrix.wrap(contents, new RawBins(bins, null), arena), file);
    }
    assertThatThrownBy(() -> IndexFile.verify(file)).hasMessageContaining(fault);
  }

  /** Two features of two bins each, and a first row that is whole. */
  @ParameterizedTest
  @CsvSource({
    "1, 2, hit count is 1",
    "3, 1, row 1 are not",
    "2, 3, row 1 are not",
    "1, 4, row 1 are not"
  })
  void verifyFindsEntriesThatWereWrongWhenSaved(byte third, byte fourth, String fault) {
    HistogramCuts cuts = GHist.builder().build().cuts(new float[][] {{1, 1}, {2, 2}});
    BinnedIndex.Contents contents =
        new BinnedIndex.Contents(
            cuts,
            2,
            new Storage(8, SparseCodes.leavingOutMissing(cuts)),
            new HitCounts(new long[][] {{1, 1}, {1, 1}}, new long[2]),
            Map.of());
    RawBins bins =
        new RawBins(
            MemorySegment.ofArray(new byte[] {0, 2, third, fourth}),
            MemorySegment.ofArray(new long[] {0, 2, 4}));
    Path file = folder.resolve("index");
    try (Arena arena = Arena.ofShared()) {
      IndexFile.write(GHistIndexMatrix.wrap(contents, bins, arena), file);
    }
    assertThatThrownBy(() -> IndexFile.verify(file)).hasMessageContaining(fault);
  }

  @Test
  void replacingAFileLeavesItsOpenReadersWhole() {
    try (GHistIndexMatrix earlier = IndexFile.read(save(FOR_SMALL, SMALL, "index"))) {
      save(GHist.builder().build(), Samples.x(1), "index");
      assertThat(earlier.column(1)).containsExactly(1, 1, 0);
    }
    assertThat(folder.toFile().list()).containsExactly("index");
  }

  private Path saveSmall(Layout layout) {
    return save(Samples.labelled(TestDevices.CPU).layout(layout).build(), SMALL, "index");
  }

  private Path save(GHist ghist, Table table, String name) {
    try (GHistIndexMatrix index = ghist.index(table)) {
      IndexFile.write(index, folder.resolve(name));
    }
    return folder.resolve(name);
  }

  private static byte[] flipped(byte[] bytes, int at) {
    byte[] copy = bytes.clone();
    copy[at] ^= (byte) (1 << (at % 8));
    return copy;
  }

  private static void checkRefused(Path file, String reason) {
    assertThatThrownBy(() -> IndexFile.read(file))
        .isInstanceOf(GHistException.class)
        .hasMessageContainingAll(file.toString(), reason);
    assertThatThrownBy(() -> IndexFile.verify(file)).hasMessageContaining(reason);
  }
}
