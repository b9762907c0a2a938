package io.ghist;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.compute.opencl.DeviceTable;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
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
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The same rows give the same index, whatever form they come in. */
class InputKindsTest {
  private final Table table = Samples.everyType(1000);

  @TempDir Path folder;

  @OnBothBackEnds
  void filesAndStreamsOfAnyBatchSize(TestDevices device) throws IOException {
    GHist ghist = Samples.labelled(device).build();
    for (String name : List.of("table.arrow", "table.stream")) {
      for (int batchRows : new int[] {1000, 333, 7}) {
        Path file = ArrowData.write(Columns.inBatches(table, batchRows), folder.resolve(name));
        checkSame(ghist.index(file), ghist.index(table));
        checkSame(ghist.index(file, ghist.cuts(file)), ghist.index(table));
      }
    }
  }

  @OnBothBackEnds
  void aBatchThatIsFreedBeforeItsIndex(TestDevices device) {
    GHist ghist = Samples.labelled(device).build();
    GHistIndexMatrix index;
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot batch = ArrowData.batch(table, allocator)) {
      checkSame(ghist.index(batch, ghist.cuts(batch)), ghist.index(table));
      index = ghist.index(batch);
    }
    checkSame(index, ghist.index(table));
  }

  @OnBothBackEnds
  void aReaderOfManyBatches(TestDevices device) throws IOException {
    GHist ghist = Samples.labelled(device).build();
    for (String name : List.of("table.arrow", "table.stream")) {
      Path file = ArrowData.write(Columns.inBatches(table, 77), folder.resolve(name));
      // Closing the allocator fails if a buffer leaked.
      try (BufferAllocator allocator = new RootAllocator();
          ArrowReader first = ArrowData.reader(file, allocator);
          ArrowReader second = ArrowData.reader(file, allocator);
          ArrowReader third = ArrowData.reader(file, allocator)) {
        checkSame(ghist.index(first), ghist.index(table));
        checkSame(ghist.index(second, ghist.cuts(third)), ghist.index(table));
      }
    }
  }

  @OnBothBackEnds
  void arraysOfRows(TestDevices device) {
    GHist ghist = device.builder().build();
    float[][] floats = {{1, 5}, {3, Float.NaN}, {2, 4}};
    Table floatColumns =
        Table.of(
            Column.of("0", new float[] {1, 3, 2}), Column.of("1", new float[] {5, Float.NaN, 4}));
    checkSame(ghist.index(floats), ghist.index(floatColumns));
    checkSame(ghist.index(floats, ghist.cuts(floatColumns)), ghist.index(floatColumns));
    double[][] doubles =
        IntStream.range(0, 1000).mapToObj(row -> new double[] {row}).toArray(double[][]::new);
    Table doubleColumn = Table.of(Column.of("0", Samples.upTo(1000)));
    checkSame(ghist.index(doubles), ghist.index(doubleColumn));
    checkSame(ghist.index(doubles, ghist.cuts(doubleColumn)), ghist.index(doubleColumn));
  }

  @Test
  void raggedRowsAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GHist.builder().build().index(new double[][] {{1, 2}, {3}}))
        .withMessageContaining("row 1 has 1 values");
  }

  @Test
  void aBinaryColumnIsRefusedUnlessItIsIgnored() {
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot batch =
            VectorSchemaRoot.of(
                new VarBinaryVector("city", allocator), new IntVector("x", allocator))) {
      batch.setRowCount(3);
      assertThatThrownBy(() -> GHist.builder().build().index(batch))
          .isInstanceOf(GHistException.class)
          .hasMessageContainingAll("Binary", "'city'", "ignore");
      assertThat(GHist.builder().ignore("city").build().cuts(batch).features()).hasSize(1);
    }
  }

  @OnBothBackEnds
  void memoryOfAConfinedArena(TestDevices device) {
    int count = 300_000;
    int[] rows = IntStream.range(0, count).map(entry -> entry * 7 % count).toArray();
    int[] columns = IntStream.range(0, count).map(entry -> entry % 5).toArray();
    double[] values = Arrays.stream(rows).asDoubleStream().toArray();
    Column x = Column.of("x", values);
    Column y = Column.of("y", values);
    GHist ghist = device.builder().label("y").threads(4).build();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment confined = arena.allocateFrom(JAVA_DOUBLE, values);
      Column label = HostColumn.wrap("y", ColumnType.FLOAT64, confined);
      Column feature = HostColumn.wrap("x", ColumnType.FLOAT64, confined);
      SparseMatrix matrix =
          SparseMatrix.coo(
              count,
              5,
              MemorySegment.ofArray(rows),
              MemorySegment.ofArray(columns),
              ColumnType.FLOAT64,
              confined);
      if (device == TestDevices.OPENCL) {
        try (DeviceTable resident = TestDevices.openCl().upload(Table.of(feature, label))) {
          checkSame(ghist.index(resident.table()), ghist.index(Table.of(x, y)));
        }
      }
      checkSame(ghist.index(Table.of(x, label)), ghist.index(Table.of(x, y)));
      checkSame(ghist.index(Table.of(feature, y)), ghist.index(Table.of(x, y)));
      checkSame(
          ghist.index(Table.of(matrix, y)),
          ghist.index(Table.of(SparseMatrix.coo(count, 5, rows, columns, values), y)));
    }
  }

  @OnBothBackEnds
  void oneInstanceServesManyThreads(TestDevices device) {
    GHist ghist = Samples.labelled(device).build();
    IntStream.range(0, 8)
        .parallel()
        .forEach(_ -> checkSame(ghist.index(table), ghist.index(table)));
  }

  private static void checkSame(GHistIndexMatrix found, GHistIndexMatrix expected) {
    try (found;
        expected) {
      assertThat(Indexes.contents(found)).isEqualTo(Indexes.contents(expected));
    }
  }
}
