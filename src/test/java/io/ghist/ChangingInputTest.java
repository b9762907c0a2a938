package io.ghist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.compute.Backend;
import io.ghist.compute.Features;
import io.ghist.compute.Grid;
import io.ghist.compute.Query;
import io.ghist.compute.Session;
import io.ghist.compute.cpu.CpuBackend;
import io.ghist.compute.opencl.OpenClBackend;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.KeyRange;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.index.Layout;
import io.ghist.support.GHistException;
import io.ghist.support.Job;
import io.ghist.support.Phase;
import io.ghist.support.ProgressListener;
import io.ghist.testing.Indexes;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.TestDevices;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An input in memory that changes between passes is an error, unless a snapshot hides that. */
class ChangingInputTest {
  private static final String X_CHANGED = "column 'x' changed while it was being read";
  private static final String MATRIX_CHANGED = "the matrix changed while it was being read";
  private static final int ROWS = 40_000;

  private final SplittableRandom random = new SplittableRandom(1);
  private final double[] x = random.doubles(ROWS).toArray();
  private final long[] w = random.longs(ROWS, 1, 9).toArray();
  private final Table table = Table.of(Column.of("x", x), Column.of("w", w));

  private final long[] pointers = LongStream.rangeClosed(0, ROWS).toArray();
  private final int[] indices = random.ints(ROWS, 0, 4).toArray();
  private final SparseMatrix matrix = SparseMatrix.csr(4, pointers, indices, x);
  private final Table sparse = Table.of(matrix);
  private final Table weightedSparse = Table.of(matrix, Column.of("w", w));

  /** Returns a back end that reads the caller's memory in every pass. */
  private static Backend rereading(TestDevices device) {
    return device == TestDevices.CPU
        ? new CpuBackend()
        : new OpenClBackend(TestDevices.openCl(), 50_000);
  }

  private static GHist.Builder builder(TestDevices device) {
    Backend backend = rereading(device);
    return GHist.builder().device(new Device("rereading", (_, _) -> backend));
  }

  /** Returns a listener that makes a change as a phase begins for the n-th time. */
  private static ProgressListener at(Phase when, int n, Runnable change) {
    AtomicInteger starts = new AtomicInteger();
    return (phase, fraction) -> {
      if (phase == when && fraction == 0 && starts.incrementAndGet() == n) {
        change.run();
      }
    };
  }

  private static void assertFails(GHist.Builder builder, Table input, String message) {
    assertThatThrownBy(() -> builder.build().index(input).close())
        .isInstanceOf(GHistException.class)
        .hasMessage(message);
  }

  @OnBothBackEnds
  void oneBitOfAnyTypeOrOneNullBeforeBinning(TestDevices device) {
    for (ColumnType type : ColumnType.values()) {
      int rows = type.bytes() < 4 ? ROWS + 1 : 7001;
      byte[] values = new byte[rows * type.bytes()];
      byte[] validity = new byte[Math.ceilDiv(rows, 8)];
      random.nextBytes(validity);
      HostColumn.Chunk chunk =
          new HostColumn.Chunk(
              rows, MemorySegment.ofArray(values), MemorySegment.ofArray(validity));
      Table input = Table.of(new HostColumn("x", type, List.of(chunk)));
      for (Runnable change :
          List.<Runnable>of(() -> values[values.length - 1] ^= 1, () -> validity[77] ^= 4)) {
        assertFails(builder(device).listener(at(Phase.BINS, 1, change)), input, X_CHANGED);
      }
    }
  }

  @OnBothBackEnds
  void twoValuesSwappedUnderWeights(TestDevices device) {
    Runnable swap =
        () -> {
          double first = x[5];
          x[5] = x[5 + 2048];
          x[5 + 2048] = first;
        };
    assertFails(builder(device).weight("w").listener(at(Phase.BINS, 1, swap)), table, X_CHANGED);
  }

  @OnBothBackEnds
  void aConstantColumnRefilled(TestDevices device) {
    float[] values = new float[1 << 18];
    ProgressListener refill = at(Phase.BINS, 1, () -> Arrays.fill(values, 2));
    assertFails(builder(device).listener(refill), Table.of(Column.of("x", values)), X_CHANGED);
  }

  @OnBothBackEnds
  void aWeightAfterTheCuts(TestDevices device) {
    assertFails(
        device.builder().weight("w").listener(at(Phase.BINS, 1, () -> w[9]++)),
        table,
        "column 'w' changed while it was being read");
  }

  @OnBothBackEnds
  void betweenTwoRoundsOfTheCuts(TestDevices device) {
    Features input =
        new Features(List.of(new Features.Feature(Column.of("x", x), KeyRange.EMPTY)), null);
    List<Query> round = List.of(new Query.Survey(0, Grid.SINGLE, false));
    try (Session session = rereading(device).open(input, Job.quiet())) {
      assertThat(session.answer(round).getFirst().counts().rows()[0]).isEqualTo(ROWS);
      x[ROWS / 2] = Math.nextUp(x[ROWS / 2]);
      assertThatThrownBy(() -> session.answer(round)).hasMessage(X_CHANGED);
    }
  }

  @OnBothBackEnds
  void betweenTheTwoPassesOfAStreamedSave(TestDevices device, @TempDir Path folder)
      throws IOException {
    double[] values = random.doubles(200_000).toArray();
    Table input = Table.of(Column.of("x", values));
    HistogramCuts cuts = TestDevices.CPU.builder().build().cuts(input);
    Path file = Files.writeString(folder.resolve("index.ghist"), "earlier");
    for (Layout layout : Layout.values()) {
      GHist ghist =
          builder(device)
              .layout(layout)
              .bits(32)
              .memory(1 << 20)
              .listener(at(Phase.BINS, 2, () -> values[random.nextInt(values.length)] = Double.NaN))
              .build();
      assertThatThrownBy(() -> ghist.save(input, cuts, file)).hasMessage(X_CHANGED);
      assertThat(file).hasContent("earlier");
    }
  }

  @OnBothBackEnds
  void beforeSavedCutsAreAppliedAgainAtAWiderWidth(TestDevices device) {
    Table input = Table.of(Column.of("x", x));
    HistogramCuts cuts = TestDevices.CPU.builder().maxBins(256).build().cuts(input);
    x[0] = Double.NaN;
    GHist ghist = builder(device).listener(at(Phase.BINS, 2, () -> x[1] = Double.NaN)).build();
    assertThatThrownBy(() -> ghist.index(input, cuts)).hasMessage(X_CHANGED);
  }

  @OnBothBackEnds
  void aColumnIndexBeforeBinning(TestDevices device) {
    for (int other : new int[] {(indices[ROWS - 1] + 1) % 4, -1, Integer.MAX_VALUE}) {
      for (boolean weighted : new boolean[] {false, true}) {
        int before = indices[ROWS - 1];
        GHist.Builder builder =
            builder(device).listener(at(Phase.BINS, 1, () -> indices[ROWS - 1] = other));
        assertFails(
            weighted ? builder.weight("w") : builder,
            weighted ? weightedSparse : sparse,
            MATRIX_CHANGED);
        indices[ROWS - 1] = before;
      }
    }
  }

  @OnBothBackEnds
  void rowPointersSinceTheMatrixWasMade(TestDevices device) {
    for (int row : new int[] {0, 100, ROWS}) {
      pointers[row] += 1L << 30;
      assertFails(device.builder(), sparse, MATRIX_CHANGED);
      pointers[row] = row;
    }
  }

  @OnBothBackEnds
  void rowPointersBeforeTheAbsentZerosAreWeighed(TestDevices device) {
    for (long end : new long[] {ROWS - 1, ROWS + 1}) {
      ProgressListener change =
          (phase, fraction) ->
              pointers[ROWS] = phase == Phase.CUTS || fraction == 1 ? end : pointers[ROWS];
      GHist ghist = device.builder().weight("w").listener(change).build();
      assertThatThrownBy(() -> ghist.cuts(weightedSparse)).hasMessage(MATRIX_CHANGED);
      pointers[ROWS] = ROWS;
    }
  }

  @Test
  void aSparseValueThatADeviceReadsAgain() {
    assertFails(
        builder(TestDevices.OPENCL).listener(at(Phase.BINS, 1, () -> x[3]++)),
        sparse,
        MATRIX_CHANGED);
  }

  @OnBothBackEnds
  void whatWasCopiedOnceGivesTheIndexOfTheCopy(TestDevices device) {
    for (Table input : device == TestDevices.CPU ? List.of(sparse) : List.of(sparse, table)) {
      ProgressListener change = at(Phase.BINS, 1, () -> x[3] += 0.5);
      try (GHistIndexMatrix expected = TestDevices.CPU.builder().build().index(input);
          GHistIndexMatrix found = device.builder().listener(change).build().index(input)) {
        assertThat(Indexes.contents(found)).isEqualTo(Indexes.contents(expected));
      }
    }
  }
}
