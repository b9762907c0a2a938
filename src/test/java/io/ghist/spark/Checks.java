package io.ghist.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.format.IndexFile;
import io.ghist.index.GHistIndexMatrix;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Compares what Spark made with the index of one machine. */
final class Checks {
  /** What an output should hold for a bin, which may be missing. */
  interface Value {
    double of(int feature, int bin);
  }

  private Checks() {}

  static void assertSameBytes(Path folder, GHistIndexMatrix expected) throws IOException {
    IndexFile.verify(folder);
    try (GHistIndexMatrix found = IndexFile.read(folder)) {
      assertThat(found.info()).isEqualTo(expected.info());
      assertThat(Arrays.mismatch(bytes(found), bytes(expected))).isEqualTo(-1);
    }
  }

  /** Checks the column "bins", in which a missing cell has the number after the last bin. */
  static void assertSameBins(Dataset<Row> binned, GHistIndexMatrix expected) {
    assertVectors(binned, expected, (f, bin) -> bin < 0 ? expected.cuts().feature(f).bins() : bin);
  }

  static void assertVectors(Dataset<Row> binned, GHistIndexMatrix expected, Value value) {
    List<Row> rows = binned.select("bins").collectAsList();
    assertThat(rows).hasSize((int) expected.rows());
    double[] wanted = new double[expected.features()];
    for (int row = 0; row < rows.size(); row++) {
      int[] bins = expected.row(row);
      Arrays.setAll(wanted, f -> value.of(f, bins[f]));
      double[] found = ((Vector) rows.get(row).get(0)).toArray();
      if (!Arrays.equals(found, wanted)) {
        assertThat(found).as("row %d", row).isEqualTo(wanted);
      }
    }
  }

  private static byte[] bytes(GHistIndexMatrix index) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    IndexFile.write(index, Channels.newChannel(out));
    return out.toByteArray();
  }
}
