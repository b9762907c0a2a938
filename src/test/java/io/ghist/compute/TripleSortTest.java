package io.ghist.compute;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.data.Absent;
import io.ghist.data.KeyRange;
import io.ghist.data.SparseMatrix;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TripleSortTest {
  private final Job job = new Job(3, (_, _) -> {});

  /** The first {@code ordered} entries ascend, and {@code used} rows in the middle have any. */
  @ParameterizedTest
  @CsvSource({
    "0, 0, 0, 0",
    "5, 5, 0, 0",
    "1, 1, 70000, 0",
    "5000, 5000, 200000, 0",
    "5000, 3, 200000, 0",
    "300000, 290000, 900, 0",
    "300000, 300000, 200000, 199990",
    "9000, 7000, 200000, 200000",
    "9000, 2, 200000, 200000"
  })
  void equalsAStableSortByRow(int rows, int used, int entries, int ordered) {
    Random random = new Random(rows + entries);
    int[] rowOf =
        IntStream.range(0, entries).map(_ -> (rows - used) / 2 + random.nextInt(used)).toArray();
    Arrays.sort(rowOf, 0, ordered);
    int[] columns = IntStream.range(0, entries).toArray();
    double[] values = random.doubles(entries).toArray();
    int[] order =
        Arrays.stream(columns)
            .boxed()
            .sorted(Comparator.comparingInt(i -> rowOf[i]))
            .mapToInt(i -> i)
            .toArray();
    long[] pointers = new long[rows + 1];
    Arrays.stream(rowOf).forEach(row -> pointers[row + 1]++);
    Arrays.parallelPrefix(pointers, Long::sum);

    SparseMatrix matrix = SparseMatrix.coo(rows, entries, rowOf, columns, values);
    SparseFeatures input =
        new SparseFeatures(matrix, entries, matrix::name, _ -> KeyRange.EMPTY, Absent.ZERO, null);
    try (Arena arena = Arena.ofShared()) {
      SortedRows sorted = SortedRows.of(input, arena, job);
      assertThat(sorted.pointers().pointers().toArray(JAVA_LONG)).isEqualTo(pointers);
      assertThat(sorted.indices().toArray(JAVA_INT)).isEqualTo(order);
      assertThat(sorted.values().toArray(JAVA_DOUBLE))
          .isEqualTo(Arrays.stream(order).mapToDouble(i -> values[i]).toArray());
    }
  }
}
