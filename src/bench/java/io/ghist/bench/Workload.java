package io.ghist.bench;

import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The generated tables of float32, which docs/performance.md describes. */
enum Workload {
  SMALL(10_000, 20),
  TALL(11_000_000, 28),
  WIDE(200_000, 2_000),
  TIES(5_000_000, 54),
  HOLES(1_000_000, 300);

  private final int rows;
  private final int columns;

  Workload(int rows, int columns) {
    this.rows = rows;
    this.columns = columns;
  }

  /** Generates one in {@code divisor} of the rows; {@link #SMALL} is never cut down. */
  VectorSchemaRoot generate(int divisor, BufferAllocator allocator) {
    int count = this == SMALL ? rows : Math.max(1, rows / divisor);
    List<FieldVector> vectors =
        IntStream.range(0, columns)
            .parallel()
            .mapToObj(column -> generate(column, count, allocator))
            .toList();
    return new VectorSchemaRoot(vectors);
  }

  private FieldVector generate(int column, int count, BufferAllocator allocator) {
    SplittableRandom random = new SplittableRandom(column);
    double spread = 0.4 * Math.pow(500 / 0.4, column / (columns - 1.0));
    Float4Vector vector = new Float4Vector(Integer.toString(column), allocator);
    vector.allocateNew(count);
    for (int row = 0; row < count; row++) {
      double normal = random.nextGaussian();
      double value =
          switch (this) {
            case SMALL, TALL, WIDE -> normal;
            case TIES -> Math.floor(Math.abs(normal) * spread);
            case HOLES -> random.nextDouble() < 0.8 ? Double.NaN : normal;
          };
      vector.set(row, (float) value);
    }
    vector.setValueCount(count);
    return vector;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
