package io.ghist.smile;

import static io.ghist.bench.CaseTimer.require;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.bench.CaseTimer;
import io.ghist.data.Column;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.testing.Indexes;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import smile.data.DataFrame;
import smile.data.vector.ValueVector;

/** Times Smile's frames as input and output. {@code src/bench/run interfaces smile} starts it. */
public final class FrameBenchmark {
  private static final double SECONDS = 2;
  private static final int TUPLES = 1000;

  private FrameBenchmark() {}

  public static void main(String[] cases) throws Exception {
    try (CaseTimer timer = new CaseTimer(List.of(cases), SECONDS)) {
      run("small", 10_000, 20, timer);
      run("tall", 1_000_000, 28, timer);
      run("wide", 10_000, 1_000, timer);
    }
  }

  private static void run(String name, int rows, int width, CaseTimer timer) throws Exception {
    double[][] columns = new double[width][];
    Arrays.parallelSetAll(
        columns,
        at -> DoubleStream.generate(new SplittableRandom(at)::nextGaussian).limit(rows).toArray());
    Table table =
        Table.of(
            IntStream.range(0, width).mapToObj(at -> Column.of("x" + at, columns[at])).toList());
    DataFrame frame =
        new DataFrame(
            IntStream.range(0, width)
                .mapToObj(at -> ValueVector.of("x" + at, columns[at]))
                .toArray(ValueVector[]::new));
    GHist ghist = GHist.builder().device(Device.CPU).build();
    timer.begin(name);
    CaseTimer.Yardstick bare =
        timer.standard("doubles", "index", () -> ghist.index(table), _ -> {});
    try (GHistIndexMatrix expected = ghist.index(table)) {
      timer.time(
          "frame",
          bare,
          () -> ghist.index(SmileTables.of(frame)),
          index -> require(Arrays.equals(Indexes.bytes(index), Indexes.bytes(expected)), "bins"));
      CaseTimer.Action<DataFrame> check =
          bins ->
              require(
                  Arrays.equals(bins.column(width - 1).toIntArray(), expected.column(width - 1)),
                  "bins");
      timer.time("fit-transform", bare, () -> GHistTransform.fit(frame, ghist).apply(frame), check);
      GHistTransform transform = GHistTransform.fit(frame, ghist);
      timer.time("transform", bare, () -> transform.apply(frame), check);
      timer.timeEach(
          "tuple",
          TUPLES,
          bare.times(1.0 / rows),
          () ->
              IntStream.range(0, TUPLES).mapToObj(row -> transform.apply(frame.get(row))).toList(),
          tuples -> require(tuples.getLast().getInt(1) == expected.bin(TUPLES - 1, 1), "bin"));
    }
  }
}
