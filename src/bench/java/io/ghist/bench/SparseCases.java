package io.ghist.bench;

import static io.ghist.bench.CaseTimer.require;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.bench.CaseTimer.Yardstick;
import io.ghist.data.Absent;
import io.ghist.data.HostColumn;
import io.ghist.data.SparseEntries;
import io.ghist.data.SparseMatrix;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.Layout;
import io.ghist.testing.Indexes;
import io.ghist.testing.Reference;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The cases of {@link InterfaceBenchmark} on one matrix of uniform float32 values. */
final class SparseCases {
  private final CaseTimer timer;
  private final int rows;
  private final int columns;
  private final int perRow;
  private final int[] indices;
  private final float[] values;

  SparseCases(String name, int rows, int columns, int perRow, CaseTimer timer) {
    this.timer = timer;
    this.rows = rows;
    this.columns = columns;
    this.perRow = perRow;
    indices = new int[rows * perRow];
    values = new float[indices.length];
    SplittableRandom random = new SplittableRandom(0);
    int spacing = columns / perRow;
    for (int entry = 0; entry < indices.length; entry++) {
      indices[entry] = entry % perRow * spacing + random.nextInt(spacing);
      values[entry] = random.nextFloat();
    }
    timer.begin(name);
  }

  /** Reads an index of each of these bin counts, which set its width. */
  void run(int... binCounts) throws Exception {
    GHist ghist = builder().build();
    SparseMatrix csr = csr(rows);
    Yardstick bare =
        timer.standard("csr", "index", () -> ghist.index(csr), index -> check(index, csr));
    try (GHistIndexMatrix expected = ghist.index(csr)) {
      CaseTimer.Action<GHistIndexMatrix> same =
          index ->
              require(
                  Arrays.equals(index.row(index.rows() - 1), expected.row(index.rows() - 1)),
                  "row");
      for (String name : List.of("coo-ordered", "coo-shuffled")) {
        if (timer.wants(name)) {
          SparseMatrix coo = coo(name.endsWith("shuffled"));
          timer.time(
              name,
              bare.times((double) coo.byteSize() / csr.byteSize()),
              () -> ghist.index(coo),
              index ->
                  require(Indexes.contents(index).equals(Indexes.contents(expected)), "index"));
        }
      }
      if (Stream.of("apply", "apply-100", "apply-1").anyMatch(timer::wants)) {
        Yardstick all =
            timer.standard("apply", "apply", () -> ghist.index(csr, expected.cuts()), same);
        for (int count : new int[] {DenseCases.FEW_ROWS, 1}) {
          SparseMatrix few = csr(count);
          timer.time(
              "apply-" + count,
              all.times((double) count / rows),
              () -> ghist.index(few, expected.cuts()),
              same);
        }
      }
      new OutCases(expected, "", timer).storage();
    }
    for (int maxBins : binCounts) {
      try (GHistIndexMatrix index = builder().maxBins(maxBins).build().index(csr)) {
        new OutCases(index, "-" + index.bits(), timer).readers();
      }
    }
  }

  private static GHist.Builder builder() {
    return GHist.builder().device(Device.CPU).layout(Layout.SPARSE);
  }

  private SparseMatrix csr(int count) {
    return SparseMatrix.csr(
        columns,
        LongStream.rangeClosed(0, count).map(row -> row * perRow).toArray(),
        Arrays.copyOf(indices, count * perRow),
        Arrays.copyOf(values, count * perRow));
  }

  private SparseMatrix coo(boolean shuffled) {
    int[] order = new int[indices.length];
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < order.length; i++) {
      int other = shuffled ? random.nextInt(i + 1) : i;
      order[i] = order[other];
      order[other] = i;
    }
    float[] moved = new float[order.length];
    for (int i = 0; i < order.length; i++) {
      moved[i] = values[order[i]];
    }
    return SparseMatrix.coo(
        rows,
        columns,
        Arrays.stream(order).map(entry -> entry / perRow).toArray(),
        Arrays.stream(order).map(entry -> indices[entry]).toArray(),
        moved);
  }

  /** Checks the first and the last column against the reference. */
  private void check(GHistIndexMatrix index, SparseMatrix matrix) {
    for (int column : new int[] {0, columns - 1}) {
      HostColumn whole = new SparseEntries(matrix).column(column, "", Absent.ZERO, Arena.ofAuto());
      new Reference(whole, null, Double.NaN, GHist.DEFAULT_MAX_BINS).check(index, column);
    }
  }
}
