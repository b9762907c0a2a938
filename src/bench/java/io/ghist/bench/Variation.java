package io.ghist.bench;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** A quarter of {@link Workload#TALL} with one thing changed, as docs/performance.md lists them. */
enum Variation {
  FLOAT64,
  TIMESTAMPS,
  SORTED,
  CONSTANT,
  HEAVY,
  OUTLIER,
  WEIGHTS,
  NULLS,
  BINS16,
  BINS1024,
  BINS65536,
  COLUMN,
  BATCHES,
  STRINGS;

  private static final int ROWS = 2_750_000;
  private static final int COLUMNS = 28;
  private static final int BATCH_ROWS = 100;
  private static final long NEW_YEAR_NANOS = 1_767_225_600_000_000_000L;
  private static final long DAY_NANOS = 86_400_000_000_000L;

  /** Generates one in {@code divisor} of the rows. */
  @SuppressWarnings("MustBeClosedChecker") // The case closes the arena.
  Case generate(int divisor, int usualBins) {
    int rows = Math.max(1, (this == COLUMN ? 100_000_000 : ROWS) / divisor);
    int maxBins = name().startsWith("BINS") ? Integer.parseInt(name().substring(4)) : usualBins;
    if (this == STRINGS) {
      return Case.ofArrow(allocator -> strings(rows, allocator), maxBins);
    }
    Arena arena = Arena.ofShared();
    List<HostColumn> columns =
        IntStream.range(0, this == COLUMN ? 1 : COLUMNS)
            .parallel()
            .mapToObj(column -> column(column, rows, arena))
            .collect(Collectors.toCollection(ArrayList::new));
    if (this == WEIGHTS) {
      columns.add(Column.of(Case.WEIGHT, new SplittableRandom(-1).ints(rows, 1, 100).toArray()));
    }
    return Case.of(
        Table.of(this == BATCHES ? inBatches(columns, arena) : columns), maxBins, arena::close);
  }

  private HostColumn column(int column, int rows, Arena arena) {
    SplittableRandom random = new SplittableRandom(column);
    ColumnType type =
        switch (this) {
          case FLOAT64 -> ColumnType.FLOAT64;
          case TIMESTAMPS -> ColumnType.INT64;
          default -> ColumnType.FLOAT32;
        };
    MemorySegment values = arena.allocate((long) rows * type.bytes(), Long.BYTES);
    for (int row = 0; row < rows; row++) {
      switch (type) {
        case FLOAT64 -> values.setAtIndex(JAVA_DOUBLE, row, random.nextGaussian());
        case INT64 ->
            values.setAtIndex(JAVA_LONG, row, NEW_YEAR_NANOS + random.nextLong(DAY_NANOS));
        default -> values.setAtIndex(JAVA_FLOAT, row, (float) value(row, rows, random));
      }
    }
    MemorySegment validity = this == NULLS ? arena.allocate(JAVA_LONG, rows / 64 + 1) : null;
    for (long at = 0; validity != null && at < validity.byteSize(); at += Long.BYTES) {
      long half = random.nextLong();
      validity.set(JAVA_LONG, at, half | random.nextLong());
    }
    return new HostColumn("" + column, type, List.of(new HostColumn.Chunk(rows, values, validity)));
  }

  private double value(int row, int rows, SplittableRandom random) {
    return switch (this) {
      case SORTED -> (row + random.nextDouble()) / rows - 0.5;
      case CONSTANT -> 42;
      case HEAVY -> Math.pow(1 - random.nextDouble(), -2);
      case OUTLIER -> row == rows / 2 ? 1e38 : 1000 + random.nextGaussian();
      default -> random.nextGaussian();
    };
  }

  /** Copies the columns so that each batch lies together, as in an Arrow file. */
  private static List<HostColumn> inBatches(List<HostColumn> columns, Arena arena) {
    long rows = columns.getFirst().rows();
    MemorySegment all = arena.allocate(JAVA_FLOAT, rows * columns.size());
    List<HostColumn> copies = new ArrayList<>();
    for (HostColumn column : columns) {
      List<HostColumn.Chunk> chunks = new ArrayList<>();
      for (long row = 0; row < rows; row += BATCH_ROWS) {
        long count = Math.min(BATCH_ROWS, rows - row);
        long first = row * columns.size() + count * copies.size();
        MemorySegment values = all.asSlice(first * Float.BYTES, count * Float.BYTES);
        column.copyValues(row, count, values);
        chunks.add(new HostColumn.Chunk(count, values, null));
      }
      copies.add(new HostColumn(column.name(), column.type(), chunks));
    }
    return copies;
  }

  private static VectorSchemaRoot strings(int rows, BufferAllocator allocator) {
    return new VectorSchemaRoot(
        IntStream.range(0, 10).parallel().mapToObj(at -> strings(at, rows, allocator)).toList());
  }

  private static FieldVector strings(int column, int rows, BufferAllocator allocator) {
    SplittableRandom random = new SplittableRandom(column);
    byte[][] texts = new byte[4 << column][];
    Arrays.setAll(texts, text -> ("category " + text).getBytes(UTF_8));
    VarCharVector vector = new VarCharVector("" + column, allocator);
    for (int row = 0; row < rows; row++) {
      vector.setSafe(row, texts[random.nextInt(texts.length)]);
    }
    vector.setValueCount(rows);
    return vector;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
