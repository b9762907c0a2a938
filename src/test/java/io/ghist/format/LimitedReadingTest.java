package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.data.Categories;
import io.ghist.data.Column;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseEntries;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import io.ghist.support.Memory;
import io.ghist.testing.ArrowData;
import io.ghist.testing.Columns;
import io.ghist.testing.Samples;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LimitedReadingTest {
  private static final GHist FREE = GHist.builder().device(Device.CPU).build();

  @TempDir Path folder;
  @TempDir Path spools;

  static Stream<String> inputs() {
    return Stream.concat(LongInputs.stepped().stream(), LongInputs.others().stream());
  }

  /** A temporary file has no name, so only the process's mappings show one. */
  @AfterEach
  void noTemporaryFileIsLeft() throws IOException {
    assertThat(spools).isEmptyDirectory();
    Path mappings = Path.of("/proc/self/maps");
    if (Files.exists(mappings)) {
      assertThat(Files.readAllLines(mappings)).noneMatch(line -> line.contains(spools.toString()));
    }
  }

  @ParameterizedTest
  @MethodSource("inputs")
  void theIndexIsTheSameFromTemporaryFiles(String name) throws IOException {
    Path file = LongInputs.write(name, folder);
    GHist limited = limited(spools);
    try (OpenTable open = limited.open(List.of(file))) {
      assertThat(memoryOf(open.table())).allMatch(MemorySegment::isNative);
      assertThat(memoryOf(open.table())).anyMatch(MemorySegment::isMapped);
      assertThat(saved(limited.index(open.table())))
          .hasSameBinaryContentAs(saved(FREE.index(file)));
    }
  }

  @ParameterizedTest
  @MethodSource("io.ghist.format.LongInputs#stepped")
  void everyCellIsInItsRow(String name) throws IOException {
    try (OpenTable open = limited(spools).open(List.of(LongInputs.write(name, folder)))) {
      assertThat(open.table().unreadable()).isEmpty();
      assertThat(open.table().rows()).isEqualTo(LongInputs.ROWS);
      for (Column column : open.table().columns()) {
        assertThat(
                IntStream.range(0, LongInputs.ROWS)
                    .filter(row -> isWrong((HostColumn) column, row))
                    .limit(3))
            .as(column.name())
            .isEmpty();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"long-map.parquet", "long-map.feather"})
  void mapsWithoutEntriesLeaveNoGaps(String name) throws IOException {
    List<String> expected = new ArrayList<>();
    for (int row = 499; row < LongInputs.ROWS; row += 500) {
      expected.add(row + ",0=NaN " + row + ",5=1.0");
    }
    try (OpenTable open = limited(spools).open(List.of(LongInputs.write(name, folder)))) {
      assertThat(Cells.of(open.table()).text()).isEqualTo(String.join(" ", expected));
    }
  }

  @ParameterizedTest
  @MethodSource("inputs")
  void anAbsentFolderIsNamed(String name) throws IOException {
    Path file = LongInputs.write(name, folder);
    Path absent = spools.resolve("absent");
    assertThatThrownBy(() -> limited(absent).index(file))
        .isInstanceOf(GHistException.class)
        .hasMessageEndingWith(
            "cannot keep a temporary file in " + absent + ": no such file or folder");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.arff", "a.svm", "a.mtx"})
  void aFaultInTheLastLineFreesEverything(String name) throws IOException {
    Path file = LongInputs.write(name, folder);
    Files.writeString(file, "1,2,3,4,5 x\n", StandardOpenOption.APPEND);
    assertThatThrownBy(() -> limited(spools).index(file))
        .isInstanceOf(GHistException.class)
        .hasMessageStartingWith(file + ", line ");
  }

  @ParameterizedTest
  @MethodSource("inputs")
  void anInterruptFreesEverything(String name) throws IOException {
    Path file = LongInputs.write(name, folder);
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> limited(spools).open(List.of(file)))
          .isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @DisabledOnOs(OS.WINDOWS)
  void anInterruptEndsTheWaitForAPipe(boolean hasWriter) throws Exception {
    Path pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    FutureTask<OpenTable> reading = new FutureTask<>(() -> limited(spools).open(List.of(pipe)));
    Thread reader = Thread.ofPlatform().daemon().start(reading);
    try (OutputStream out =
        hasWriter ? Files.newOutputStream(pipe) : OutputStream.nullOutputStream()) {
      // More than a pipe holds, so this returns only once the reader is spooling.
      out.write(new byte[3 << 20]);
      reader.interrupt();
      assertThatThrownBy(reading::get).hasCauseInstanceOf(CancellationException.class);
    }
  }

  @Test
  void batchesDoNotPileUpInTheirAllocator() throws IOException {
    Table table = Samples.everyType(60_000);
    Path file = ArrowData.write(Columns.inBatches(table, 1000), folder.resolve("a.stream"));
    for (GHist ghist : List.of(limited(spools), FREE)) {
      try (BufferAllocator allocator = new RootAllocator(Files.size(file) / 4);
          ArrowReader reader = ArrowData.reader(file, allocator)) {
        assertThat(saved(ghist.index(reader))).hasSameBinaryContentAs(saved(FREE.index(table)));
      }
    }
    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader reader = ArrowData.reader(file, allocator)) {
      assertThat(limited(spools).cuts(reader)).isEqualTo(FREE.cuts(table));
      assertThat(allocator.getPeakMemoryAllocation()).isLessThan(Memory.MIN_LIMIT / 2);
    }
  }

  @Test
  void theFirstRepeatedCellOfManyTriplesIsFound() {
    int[] rows = IntStream.range(0, 200_000).map(i -> 199_999 - i).toArray();
    int[] columns = IntStream.range(0, rows.length).map(i -> i % 2 + 70).toArray();
    rows[0] = rows[10];
    rows[1] = rows[5001];
    SparseMatrix matrix = SparseMatrix.coo(200_000, 99, rows, columns, new float[rows.length]);
    Job job = new Job(2, (_, _) -> {}, new Memory(Memory.MIN_LIMIT, spools));
    assertThat(new SparseEntries(matrix).firstFault(job))
        .hasMessageContaining("two entries in row 194998 (counting from 0), column 71");
  }

  private static boolean isWrong(HostColumn column, int row) {
    Integer step = column.name().equals("v[0]") ? Integer.valueOf(0) : LongInputs.step(row);
    if (step == null) {
      return column.getText(row) != null;
    }
    return column.meaning() instanceof Categories
        ? !("t" + step).equals(column.getText(row))
        : column.getDouble(row) != (column.name().equals("b") ? step % 2 : step);
  }

  private static List<MemorySegment> memoryOf(Table table) {
    List<MemorySegment> all = new ArrayList<>();
    for (Column column : table.columns()) {
      for (HostColumn.Chunk chunk : ((HostColumn) column).chunks()) {
        all.add(chunk.values());
        all.addAll(Stream.ofNullable(chunk.validity()).toList());
      }
    }
    for (Table.Sparse sparse : table.sparse()) {
      SparseMatrix matrix = sparse.matrix().get();
      all.addAll(List.of(matrix.indices(), matrix.values()));
      if (matrix.rowsOfEntries() instanceof SparseMatrix.Pointers rows) {
        all.add(rows.pointers());
      }
    }
    return all;
  }

  private static GHist limited(Path spools) {
    return GHist.builder()
        .device(Device.CPU)
        .threads(8)
        .memory(Memory.MIN_LIMIT)
        .temporaryFolder(spools)
        .build();
  }

  private Path saved(GHistIndexMatrix index) throws IOException {
    try (index) {
      Path file = Files.createTempDirectory(folder, "saved").resolve("index");
      IndexFile.write(index, file);
      return file;
    }
  }
}
