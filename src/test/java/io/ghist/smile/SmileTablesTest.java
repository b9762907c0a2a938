package io.ghist.smile;

import static io.ghist.index.GHistIndexMatrix.MISSING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.GHist;
import io.ghist.data.Table;
import io.ghist.index.FeatureCuts;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import smile.data.DataFrame;
import smile.data.SampleInstance;
import smile.data.SparseDataset;
import smile.data.formula.Formula;
import smile.data.formula.Terms;
import smile.data.measure.NominalScale;
import smile.data.measure.OrdinalScale;
import smile.data.type.DataTypes;
import smile.data.type.StructField;
import smile.data.vector.ByteVector;
import smile.data.vector.ObjectVector;
import smile.data.vector.ValueVector;
import smile.util.SparseArray;

class SmileTablesTest {
  private static final GHist GHIST = GHist.builder().build();

  /** Each has a high value, a low one, and the high one again. */
  static Stream<ValueVector> full() {
    long big = Long.MAX_VALUE;
    return Stream.of(
        ValueVector.of("v", new boolean[] {true, false, true}),
        ValueVector.of("v", new char[] {'b', 'a', 'b'}),
        ValueVector.of("v", new byte[] {1, -1, 1}),
        ValueVector.of("v", new short[] {300, -300, 300}),
        ValueVector.of("v", new int[] {1 << 30, (1 << 30) - 1, 1 << 30}),
        ValueVector.of("v", new long[] {big, big - 1, big}),
        ValueVector.nominal("v", "b", "a", "b"));
  }

  /** Each has a high value, a low one, and a missing one. */
  static Stream<ValueVector> gapped() {
    long big = Long.MAX_VALUE;
    return Stream.of(
        ValueVector.of("v", new float[] {0.2f, 0.1f, Float.NaN}),
        ValueVector.of("v", new double[] {1 + 1e-12, 1, Double.NaN}),
        ValueVector.ofNullable("v", new Boolean[] {true, false, null}),
        ValueVector.ofNullable("v", new Character[] {'b', 'a', null}),
        ValueVector.ofNullable("v", new Byte[] {1, -1, null}),
        ValueVector.ofNullable("v", new Short[] {300, -300, null}),
        ValueVector.ofNullable("v", new Integer[] {2, 1, null}),
        ValueVector.ofNullable("v", new Long[] {big, big - 1, null}),
        ValueVector.ofNullable("v", new Float[] {0.2f, 0.1f, null}),
        ValueVector.ofNullable("v", new Double[] {0.2, 0.1, null}),
        new ObjectVector<>("v", new Integer[] {2, 1, null}),
        ValueVector.of("v", new String[] {"b", "a", null}),
        ValueVector.of("v", new String[] {"b", "a", null}).factorize(new NominalScale("b", "a")),
        parsed(BigDecimal[]::new, BigDecimal::new, "1.5", "1.25"),
        parsed(LocalDate[]::new, LocalDate::parse, "1970-01-02", "1969-12-31"),
        parsed(LocalTime[]::new, LocalTime::parse, "10:00:00.000000001", "10:00"),
        parsed(OffsetTime[]::new, OffsetTime::parse, "10:00Z", "11:00+02:00"),
        parsed(LocalDateTime[]::new, LocalDateTime::parse, "9999-01-01T00:00", "1500-01-01T00:00"),
        parsed(
            Instant[]::new, Instant::parse, "2020-01-01T00:00:00.000001Z", "2020-01-01T00:00:00Z"),
        parsed(
            ZonedDateTime[]::new,
            ZonedDateTime::parse,
            "2020-01-01T10:00Z",
            "2020-01-01T11:00+02:00"),
        parsed(Timestamp[]::new, Timestamp::valueOf, "2020-01-01 10:00:01", "2020-01-01 10:00:00"));
  }

  @ParameterizedTest
  @MethodSource("full")
  void binsEveryFullVector(ValueVector vector) {
    assertBins(vector, 1, 0, 1);
  }

  @ParameterizedTest
  @MethodSource("gapped")
  void binsEveryVectorWithGaps(ValueVector vector) {
    assertBins(vector, 1, 0, MISSING);
  }

  @Test
  void levelsBinByTheirText() {
    DataFrame train = new DataFrame(Frames.nominal("c", new NominalScale("z", "a", "m"), 0, 1, 2));
    NominalScale other = new NominalScale(new int[] {30, 10, 20}, new String[] {"a", "z", "new"});
    DataFrame test = new DataFrame(Frames.nominal("c", other, 10, 30, 20));
    HistogramCuts cuts = GHIST.cuts(SmileTables.of(train));
    assertThat(cuts.feature(0).categories()).containsExactly("a", "m", "z");
    try (GHistIndexMatrix index = GHIST.index(SmileTables.of(test), cuts)) {
      assertThat(index.column(0)).containsExactly(2, 0, MISSING);
    }
  }

  @Test
  void anOrdinalScaleKeepsItsOrder() {
    StructField field = new StructField("o", DataTypes.ByteType, new OrdinalScale("low", "high"));
    DataFrame frame = new DataFrame(new ByteVector(field, new byte[] {1, 0}));
    assertThat(GHIST.cuts(SmileTables.of(frame)).feature(0).categories())
        .containsExactly("low", "high");
  }

  @Test
  void aFormulaGivesTheFeaturesAndTheLabel() {
    DataFrame frame =
        Frames.measured(1)
            .add(ValueVector.nominal("size", Frames.fill(String[]::new, row -> "s" + row % 2)));
    Formula formula =
        Formula.of(
            Terms.log("y"),
            Terms.dot(),
            Terms.delete("noise"),
            Terms.log("x"),
            Terms.interact("colour", "size"));
    try (GHistIndexMatrix index = GHIST.index(SmileTables.of(formula, frame))) {
      assertThat(index.cuts().features())
          .extracting(FeatureCuts::name)
          .containsExactly("x", "colour", "size", "log(x)", "colour:size");
      assertThat(index.column(3)).isEqualTo(index.column(0));
      assertThat(index.cuts().feature(4).categories()).hasSize(6).contains("red:s1");
      assertThat(index.label().orElseThrow().getDouble(5))
          .isEqualTo(Math.log(frame.column("y").getDouble(5)));
      try (GHistIndexMatrix unlabelled =
          GHIST.index(SmileTables.of(formula, frame.drop("y")), index.cuts())) {
        assertThat(unlabelled.label()).isEmpty();
        assertThat(unlabelled.row(5)).isEqualTo(index.row(5));
      }
    }
  }

  @Test
  void aTermTakesANullableColumnWithoutNulls() {
    DataFrame frame = new DataFrame(ValueVector.ofNullable("v", new Double[] {1.0, Math.E}));
    Table table = SmileTables.of(Formula.rhs(Terms.log("v")), frame);
    assertThat(GHIST.cuts(table).feature(0).toDoubles()).containsExactly(1);
  }

  @Test
  void aColumnOfArraysIsRefusedUnlessIgnored() {
    Table table =
        SmileTables.of(
            new DataFrame(
                ValueVector.of("x", new int[] {1}), ObjectVector.of("list", new int[][] {{1, 2}})));
    assertThatThrownBy(() -> GHIST.cuts(table))
        .isInstanceOf(GHistException.class)
        .hasMessageContainingAll("'list'", "leave it out");
    assertThat(GHist.builder().ignore("list").build().cuts(table).features()).hasSize(1);
  }

  @Test
  void aMissingColumnIsNamed() {
    DataFrame frame = Frames.features(1);
    assertThatThrownBy(() -> SmileTables.of(Formula.rhs("height"), frame))
        .hasMessageContaining("no column 'height'");
    assertThatThrownBy(() -> GHIST.cuts(SmileTables.of(Formula.lhs("y"), frame)))
        .hasMessageContaining("no column 'y'");
  }

  @Test
  void aSparseDatasetBinsAsItsDenseTable() {
    double[][] dense = {{0, 2, 0}, {-1, 0, 0}, {0, 0, 0}, {3, 1, 0}};
    SparseArray[] rows =
        Arrays.stream(dense).map(SmileTablesTest::sparse).toArray(SparseArray[]::new);
    List<SampleInstance<SparseArray, Integer>> labelled =
        Arrays.stream(rows).map(row -> new SampleInstance<>(row, row.size())).toList();
    try (GHistIndexMatrix expected = GHIST.index(dense);
        GHistIndexMatrix plain = GHIST.index(SmileTables.of(SparseDataset.of(rows, 3)));
        GHistIndexMatrix index = GHIST.index(SmileTables.of(new SparseDataset<>(labelled, 3)))) {
      assertThat(plain.label()).isEmpty();
      assertThat(index.cuts()).isEqualTo(plain.cuts()).isEqualTo(expected.cuts());
      for (int row = 0; row < dense.length; row++) {
        assertThat(index.row(row)).isEqualTo(expected.row(row));
        assertThat(index.label().orElseThrow().getDouble(row)).isEqualTo(rows[row].size());
      }
    }
  }

  private static void assertBins(ValueVector vector, int... expected) {
    DataFrame frame = new DataFrame(vector);
    try (GHistIndexMatrix index = GHIST.index(SmileTables.of(frame))) {
      assertThat(index.column(0)).isEqualTo(expected);
      FrameBinner binner = new FrameBinner(GHIST, index.cuts(), List.of());
      assertThat(frame.stream().mapToInt(row -> binner.bins(row)[0]).toArray()).isEqualTo(expected);
    }
  }

  private static <T> ValueVector parsed(
      IntFunction<T[]> newArray, Function<String, T> parse, String high, String low) {
    return new ObjectVector<>(
        "v", Arrays.asList(parse.apply(high), parse.apply(low), null).toArray(newArray));
  }

  private static SparseArray sparse(double[] row) {
    SparseArray entries = new SparseArray();
    for (int column = 0; column < row.length; column++) {
      if (row[column] != 0) {
        entries.append(column, row[column]);
      }
    }
    return entries;
  }
}
