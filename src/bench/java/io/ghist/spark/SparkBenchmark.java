package io.ghist.spark;

import static org.apache.spark.sql.functions.randn;

import io.ghist.GHist;
import io.ghist.data.Column;
import io.ghist.data.Table;
import io.ghist.index.GHistIndexMatrix;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.Transformer;
import org.apache.spark.ml.feature.Bucketizer;
import org.apache.spark.ml.feature.QuantileDiscretizer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Times fit and transform against Spark's QuantileDiscretizer, on one cached dataset of normal
 * doubles. Each argument is a shape such as 1000000x28.
 */
public final class SparkBenchmark {
  private static final int BINS = 255;
  private static final int MIN_RUNS = 3;
  private static final double WARM_UP_MILLIS = 10_000;
  private static final double MEASURE_MILLIS = 6000;

  private record Lap(double fit, double transform, Transformer model) {
    double total() {
      return fit + transform;
    }
  }

  private SparkBenchmark() {}

  public static void main(String[] arguments) {
    List<String> shapes =
        arguments.length > 0 ? List.of(arguments) : List.of("1000000x28", "10000x20", "50000x500");
    if (!shapes.stream().allMatch(shape -> shape.matches("[1-9]\\d{3,8}x[1-9]\\d{0,4}"))) {
      System.err.println("usage: src/bench/run spark [ROWSxCOLUMNS]..., from 1000 rows");
      System.exit(2);
    }
    int cores = Runtime.getRuntime().availableProcessors();
    SparkSession spark = Sessions.builder("local[" + cores + "]").getOrCreate();
    System.out.println("Spark " + spark.version() + ", " + cores + " cores, milliseconds");
    for (String shape : shapes) {
      int x = shape.indexOf('x');
      compare(
          spark,
          Integer.parseInt(shape.substring(0, x)),
          Integer.parseInt(shape.substring(x + 1)),
          cores);
    }
    spark.stop();
  }

  private static void compare(SparkSession spark, int rows, int columns, int partitions) {
    String[] inputs = names("x", columns);
    String[] outputs = names("bin", columns);
    Dataset<Row> data =
        spark
            .range(0, rows, 1, partitions)
            .select(
                IntStream.range(0, columns)
                    .mapToObj(i -> randn(1000L * i).as(inputs[i]))
                    .toArray(org.apache.spark.sql.Column[]::new))
            .cache();
    System.out.printf(Locale.ROOT, "%n%,d x %,d%n", data.count(), columns);
    Lap ours =
        time(
            "ghist",
            new GHistDiscretizer().setInputCols(inputs).setOutputCols(outputs).setMaxBins(BINS),
            data);
    Lap theirs =
        time(
            "QuantileDiscretizer",
            new QuantileDiscretizer()
                .setInputCols(inputs)
                .setOutputCols(outputs)
                .setNumBuckets(BINS),
            data);
    check((GHistModel) ours.model, (Bucketizer) theirs.model, data, rows);
    System.out.printf(
        Locale.ROOT, "  ratio %.1fx, results checked%n", theirs.total() / ours.total());
    data.unpersist(true);
  }

  /** Prints the first run and the median warm one, and returns the latter. */
  private static Lap time(String name, Estimator<?> stage, Dataset<Row> data) {
    Lap first = laps(stage, data, 1, WARM_UP_MILLIS).getFirst();
    List<Lap> laps = laps(stage, data, MIN_RUNS, MEASURE_MILLIS);
    laps.sort(Comparator.comparingDouble(Lap::total));
    Lap median = laps.get(laps.size() / 2);
    System.out.printf(
        Locale.ROOT,
        "  %-20s %,8.0f = fit %,7.0f + transform %,7.0f   first run %,8.0f%n",
        name,
        median.total(),
        median.fit,
        median.transform,
        first.total());
    return median;
  }

  private static List<Lap> laps(Estimator<?> stage, Dataset<Row> data, int runs, double millis) {
    List<Lap> laps = new ArrayList<>();
    for (double spent = 0; spent < millis || laps.size() < runs; spent += laps.getLast().total()) {
      long start = System.nanoTime();
      Transformer model = stage.fit(data);
      long fitted = System.nanoTime();
      model.transform(data).write().format("noop").mode("overwrite").save();
      laps.add(new Lap((fitted - start) / 1e6, (System.nanoTime() - fitted) / 1e6, model));
    }
    return laps;
  }

  /** Every cut and bin must be that of one machine, and the peer must have done as much work. */
  private static void check(GHistModel model, Bucketizer peer, Dataset<Row> data, int rows) {
    String[] names = data.columns();
    double[][] values = new double[names.length][rows];
    byte[][] bins = new byte[names.length][rows];
    Iterator<Row> binned = model.transform(data).toLocalIterator();
    for (int row = 0; row < rows; row++) {
      Row next = binned.next();
      for (int f = 0; f < names.length; f++) {
        values[f][row] = next.getDouble(f);
        bins[f][row] = (byte) next.getDouble(names.length + f);
      }
    }
    Table table =
        Table.of(
            IntStream.range(0, names.length)
                .mapToObj(f -> Column.of(names[f], values[f]))
                .toList());
    try (GHistIndexMatrix expected = GHist.builder().maxBins(BINS).build().index(table)) {
      boolean same = expected.cuts().equals(model.cuts());
      for (int f = 0; f < names.length; f++) {
        same &= peer.getSplitsArray()[f].length == BINS + 1;
        for (int row = 0; row < rows; row++) {
          same &= expected.bin(row, f) == Byte.toUnsignedInt(bins[f][row]);
        }
      }
      if (!same) {
        throw new AssertionError("the results are wrong");
      }
    }
  }

  private static String[] names(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toArray(String[]::new);
  }
}
