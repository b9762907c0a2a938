package io.ghist.parts;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.GHist;
import io.ghist.PartBinning;
import io.ghist.PartCutting;
import io.ghist.PartIndexing;
import io.ghist.PartSettings;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.Table;
import io.ghist.data.Unit;
import io.ghist.format.IndexFile;
import io.ghist.index.Carried;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parts in this process, whose passes and results are serialised as if they were not. */
class PartsTest {
  private static final class LocalParts implements Parts {
    private final List<List<Block>> parts = new ArrayList<>();
    private long largestResult;
    private long fetchable;

    /** Takes columns of float64, and the row at which each part ends. */
    LocalParts(double[][] columns, int... ends) {
      BlockWriter writer = new BlockWriter(heading(columns));
      int row = 0;
      for (int end : ends) {
        List<Block> blocks = new ArrayList<>();
        for (; row < end; row++) {
          for (int field = 0; field < columns.length; field++) {
            writer.putLong(field, 0, Double.doubleToRawLongBits(columns[field][row]));
          }
          writer.endRows(1);
          if (writer.isFull() || row + 1 == end) {
            blocks.add(writer.take().stamped(heading(columns)));
          }
        }
        parts.add(blocks);
      }
    }

    Part part(int number) {
      return new Part(number, parts.get(number).iterator(), Site.here());
    }

    @Override
    public long fetchableBytes() {
      return fetchable;
    }

    @Override
    public <T extends Sum<T>> T sum(Pass<T> pass, long bytesEach) {
      Pass<T> sent = send(pass, Long.MAX_VALUE);
      return IntStream.range(0, parts.size())
          .mapToObj(i -> send(sent.read(part(parts.size() - 1 - i)), bytesEach))
          .reduce((one, other) -> send(one.plus(other), Long.MAX_VALUE))
          .orElseThrow();
    }

    @SuppressWarnings("unchecked")
    private <T> T send(T value, long bound) {
      try {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
          out.writeObject(value);
        }
        // The names of the classes come on top.
        assertThat(bytes.size() - 2048L).isLessThan(bound);
        largestResult = Math.max(largestResult, value instanceof Sum ? bytes.size() : 0);
        return (T)
            new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
      } catch (IOException | ClassNotFoundException e) {
        throw new AssertionError(e);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void anySplitGivesTheSameCuts(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int rows = seed <= 2 ? 500 : 150_000;
    double[][] columns = columns(rows, random);
    int[] ends = random.ints(1 + random.nextInt(20), 0, rows).sorted().toArray();
    ends[ends.length - 1] = rows;
    int maxBins = new int[] {2, 255, 4096}[seed % 3];
    boolean weighted = seed % 2 == 0;
    GHist.Builder one = GHist.builder().maxBins(maxBins);
    HistogramCuts expected = (weighted ? one.weight("0") : one).build().cuts(table(columns));
    LocalParts parts = new LocalParts(columns, ends);
    // No part is fetched, then some are, then all.
    for (long bytes : new long[] {0, 48L * rows / ends.length, 1 << 24}) {
      parts.fetchable = bytes;
      assertThat(PartCutting.find(parts, heading(columns), settings(maxBins, weighted)))
          .isEqualTo(expected);
    }
  }

  @Test
  void aPartOfSeveralBatchesSendsLittleAndIsOneFile() throws IOException {
    int rows = 3_000_000;
    double[][] columns = columns(rows, new SplittableRandom(0));
    LocalParts parts = new LocalParts(columns, rows);
    PartSettings settings = settings(255, true);
    HistogramCuts cuts = PartCutting.find(parts, heading(columns), settings);
    assertThat(parts.largestResult).isLessThan(4 << 20);

    ByteArrayOutputStream found = new ByteArrayOutputStream();
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    PartIndexing.plan(
            parts, new PartBinning(heading(columns), new SharedCuts(cuts), settings), null, 0)
        .write(parts.part(0), Channels.newChannel(found));
    try (GHistIndexMatrix index = GHist.builder().weight("0").build().index(table(columns))) {
      IndexFile.write(index, Channels.newChannel(expected));
    }
    assertThat(Arrays.mismatch(found.toByteArray(), expected.toByteArray())).isEqualTo(-1);
  }

  /** The first column can be the weights. */
  private static double[][] columns(int rows, SplittableRandom random) {
    double[][] columns = new double[6][rows];
    for (int row = 0; row < rows; row++) {
      columns[0][row] = random.nextInt(4) * Math.exp(5.0 * row / rows);
      columns[1][row] = random.nextGaussian();
      columns[2][row] = row;
      columns[3][row] = random.nextInt(10) > 0 ? 0 : Math.tan(random.nextDouble(Math.PI));
      columns[4][row] = Math.floor(1 / random.nextDouble());
      columns[5][row] = row < 0.99 * rows ? Double.NaN : Double.longBitsToDouble(random.nextLong());
    }
    return columns;
  }

  private static PartSettings settings(int maxBins, boolean weighted) {
    return new PartSettings(
        maxBins, weighted ? Map.of(Carried.WEIGHT, "0") : Map.of(), List.of(), null, null, "cpu");
  }

  private static Heading heading(double[][] columns) {
    return new Heading(
        IntStream.range(0, columns.length)
            .mapToObj(
                i -> Heading.Field.numbers(Integer.toString(i), ColumnType.FLOAT64, Unit.NONE))
            .toList(),
        null);
  }

  private static Table table(double[][] columns) {
    return Table.of(
        IntStream.range(0, columns.length)
            .mapToObj(i -> Column.of(Integer.toString(i), columns[i]))
            .toList());
  }
}
