package io.ghist.spark;

import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import io.ghist.GHist;
import io.ghist.data.Column;
import io.ghist.data.SparseMatrix;
import io.ghist.data.Table;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Seeded rows, both as a dataset and as a table for one machine. After the features come a weight
 * "w", a text label "y" and a group "g".
 */
record Sample(Kind kind, int rows) implements Serializable {
  enum Kind {
    COLUMNS,
    DENSE_VECTORS,
    /** Mostly sparse vectors, with a run of dense ones. */
    MIXED_VECTORS
  }

  static final String[] COLUMNS = {"normal", "sorted", "ties", "holes", "city", "code"};
  static final int WIDTH = 40;

  /** Returns a stage for the features, with the settings of {@link #builder}. */
  GHistDiscretizer stage() {
    GHistDiscretizer stage = new GHistDiscretizer().setOutputCol("bins").setDevice("cpu");
    return kind == Kind.COLUMNS
        ? stage.setInputCols(COLUMNS).setCategoricalCols(new String[] {"code"})
        : stage.setInputCol("v").setCategoricalCols(new String[] {"2"});
  }

  /** Returns settings that carry the label and the group, and leave "w" to the caller. */
  GHist.Builder builder() {
    return GHist.builder().label("y").group("g").categorical(kind == Kind.COLUMNS ? "code" : "2");
  }

  Dataset<Row> dataset(SparkSession spark, int partitions) {
    return spark.createDataFrame(rdd(spark, partitions), schema());
  }

  /** Returns the rows in order, in partitions of uneven size of which every fourth is empty. */
  JavaRDD<Row> rdd(SparkSession spark, int partitions) {
    return JavaSparkContext.fromSparkContext(spark.sparkContext())
        .parallelize(IntStream.range(0, partitions).boxed().toList(), partitions)
        .flatMap(
            part ->
                IntStream.range(start(part, partitions), start(part + 1, partitions))
                    .mapToObj(this::row)
                    .iterator());
  }

  StructType schema() {
    StructType features =
        kind == Kind.COLUMNS
            ? new StructType()
                .add("normal", DoubleType)
                .add("sorted", LongType)
                .add("ties", IntegerType)
                .add("holes", FloatType)
                .add("city", StringType)
                .add("code", IntegerType)
            : new StructType().add("v", SQLDataTypes.VectorType());
    return features.add("w", DoubleType).add("y", StringType).add("g", LongType);
  }

  Table table() {
    List<Row> all = IntStream.range(0, rows).mapToObj(this::row).toList();
    List<Column> columns = new ArrayList<>();
    StructField[] fields = schema().fields();
    for (int at = kind == Kind.COLUMNS ? 0 : 1; at < fields.length; at++) {
      columns.add(column(fields[at], at, all));
    }
    if (kind == Kind.MIXED_VECTORS) {
      return Table.of(matrix(all), columns.toArray(Column[]::new));
    }
    for (int f = 0; kind == Kind.DENSE_VECTORS && f < WIDTH; f++) {
      int element = f;
      double[] values = all.stream().mapToDouble(row -> vector(row).apply(element)).toArray();
      columns.add(Column.of(Integer.toString(f), values));
    }
    return Table.of(columns);
  }

  Row row(int row) {
    SplittableRandom random = new SplittableRandom(row);
    // The last rows are far heavier, so that a scale for each partition would go wrong.
    double weight = row % 11 == 0 ? 0 : random.nextDouble() * (row > rows * 0.9 ? 100 : 1);
    String label = row % 97 == 0 ? null : "class " + 5L * row / rows;
    long group = row / 50;
    if (kind != Kind.COLUMNS) {
      return RowFactory.create(vector(row, random), weight, label, group);
    }
    return RowFactory.create(
        random.nextGaussian(),
        1_700_000_000_000L + 1000L * row,
        row % 13 == 0 ? -999 : (int) Math.abs(300 * random.nextGaussian()),
        row % 3 == 0 ? null : row % 3 == 1 ? Float.NaN : (Float) random.nextFloat(),
        row % 17 == 0 ? null : "städt " + random.nextInt(1 + (int) (600L * row / rows)),
        random.nextInt(-3, 9),
        weight,
        label,
        group);
  }

  private int start(int part, int partitions) {
    double share = (part - (part + 2) / 4) / (double) (partitions - (partitions + 2) / 4);
    return (int) (rows * share * share);
  }

  private Vector vector(int row, SplittableRandom random) {
    double[] values = new double[WIDTH];
    for (int f = 0; f < WIDTH - 1; f++) {
      // The first features are long enough for rounds, the others rare, and the last is empty.
      if (random.nextInt(f < 4 ? 2 : 10 * f) == 0) {
        values[f] =
            f == 2
                ? random.nextInt(-1, 5)
                : row % 19 == 0
                    ? Double.NaN
                    : f % 2 == 0 ? random.nextGaussian() : random.nextInt(900);
      }
    }
    Vector dense = Vectors.dense(values);
    return kind == Kind.DENSE_VECTORS || row < rows / 25 ? dense : dense.toSparse();
  }

  private static Vector vector(Row row) {
    return (Vector) row.get(0);
  }

  private static SparseMatrix matrix(List<Row> all) {
    long[] pointers = new long[all.size() + 1];
    IntStream.Builder indices = IntStream.builder();
    DoubleStream.Builder values = DoubleStream.builder();
    for (int row = 0; row < all.size(); row++) {
      Vector vector = vector(all.get(row));
      int[] stored =
          vector instanceof SparseVector sparse
              ? sparse.indices()
              : IntStream.range(0, WIDTH).toArray();
      for (int index : stored) {
        indices.add(index);
        values.add(vector.apply(index));
      }
      pointers[row + 1] = pointers[row] + stored.length;
    }
    return SparseMatrix.csr(WIDTH, pointers, indices.build().toArray(), values.build().toArray());
  }

  private static Column column(StructField field, int at, List<Row> all) {
    String name = field.name();
    return switch (field.dataType().typeName()) {
      case "double" -> Column.of(name, all.stream().mapToDouble(r -> r.getDouble(at)).toArray());
      case "long" -> Column.of(name, all.stream().mapToLong(r -> r.getLong(at)).toArray());
      case "integer" -> Column.of(name, all.stream().mapToInt(r -> r.getInt(at)).toArray());
      case "string" ->
          Column.of(name, all.stream().map(r -> r.getString(at)).toArray(String[]::new));
      default -> {
        float[] values = new float[all.size()];
        for (int row = 0; row < values.length; row++) {
          values[row] = all.get(row).isNullAt(at) ? Float.NaN : all.get(row).getFloat(at);
        }
        yield Column.of(name, values);
      }
    };
  }
}
