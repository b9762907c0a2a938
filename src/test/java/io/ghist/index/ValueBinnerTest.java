package io.ghist.index;

import static io.ghist.index.GHistIndexMatrix.MISSING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.data.Unit;
import io.ghist.testing.Recorder;
import io.ghist.testing.Samples;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValueBinnerTest {
  private static final int ROWS = 120;
  private static final double[] AWKWARD = {
    0,
    -0.0,
    1,
    -999,
    0.7,
    0.7f,
    0.1,
    Math.nextUp(0.1),
    0x1p24 + 1,
    0x1p53,
    0x1p63,
    -0x1p63,
    1e300,
    Double.MIN_VALUE,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };

  /** A column, and each of its values as an object. */
  private record Values(HostColumn column, IntFunction<Object> at) {}

  @ParameterizedTest
  @ValueSource(strings = {"nan", "-999", "0.7", "1", "inf", "a"})
  void everyValueGetsTheBinThatItHasInAColumnOfItsType(String missing) {
    SplittableRandom random = new SplittableRandom(missing.hashCode());
    for (int maxBins : new int[] {2, 9, 255}) {
      for (Values fitted : ofEveryType(random)) {
        for (boolean categorical : new boolean[] {false, true}) {
          GHist.Builder builder = quiet().maxBins(maxBins).missing(missing);
          GHist ghist = (categorical ? builder.categorical("x") : builder).build();
          HistogramCuts cuts = ghist.cuts(Table.of(fitted.column));
          ofEveryType(random).stream()
              .filter(
                  each -> cuts.feature(0).isCategorical() || each.column.meaning() instanceof Unit)
              .forEach(each -> check(ghist, cuts, each));
        }
      }
    }
  }

  @Test
  void aTimeIsANumberOfItsFeaturesSteps() {
    HostColumn days = Column.of("x", new int[] {10, 20, 30}).meaning(Unit.DATE);
    ValueBinner binner = new ValueBinner(quiet().build().cuts(Table.of(days)));

    assertThat(binner.bin(0, 19)).isZero();
    assertThat(binner.bin(0, 20)).isOne();
  }

  @Test
  void aRowMustSuitTheFeatures() {
    ValueBinner binner = new ValueBinner(quiet().missing("?").build().cuts(Samples.x(1, 2, 3)));

    assertThat(binner.bins(new double[] {2})).containsExactly(1);
    assertThat(binner.bins(new BigDecimal("2.5"))).containsExactly(1);
    assertThat(binner.bins("?")).containsExactly(MISSING);
    assertThat(binner.bins(new Object[1])).containsExactly(MISSING);
    assertThatThrownBy(() -> binner.bins("2"))
        .hasMessage("feature 'x' takes numbers, not the text '2'");
    assertThatThrownBy(() -> binner.bins(1, 2)).hasMessageContaining("1 features, but has 2");
    assertThatThrownBy(() -> binner.bins(LocalDate.EPOCH))
        .hasMessageContaining("'x' cannot take a LocalDate");
  }

  private static void check(GHist ghist, HistogramCuts cuts, Values values) {
    ValueBinner binner = new ValueBinner(cuts);
    try (GHistIndexMatrix index = ghist.index(Table.of(values.column), cuts)) {
      assertThat(IntStream.range(0, ROWS).map(i -> binner.bins(values.at.apply(i))[0]).toArray())
          .as("%s %s under %s", values.column.type(), values.column.meaning(), cuts.feature(0))
          .isEqualTo(index.column(0));
    }
  }

  private static GHist.Builder quiet() {
    return GHist.builder().device(Device.CPU).listener(new Recorder());
  }

  private static List<Values> ofEveryType(SplittableRandom random) {
    double[] doubles = new double[ROWS];
    float[] floats = new float[ROWS];
    long[] longs = new long[ROWS];
    int[] truths = random.ints(ROWS, 0, 2).toArray();
    String[] texts = new String[ROWS];
    for (int i = 0; i < ROWS; i++) {
      doubles[i] =
          random.nextBoolean()
              ? AWKWARD[random.nextInt(AWKWARD.length)]
              : random.nextInt(-30, 30) / 10.0;
      floats[i] = (float) doubles[i];
      longs[i] = (long) doubles[i] + random.nextInt(2);
      List<String> spellings =
          Arrays.asList("" + doubles[i], "" + longs[i], "0" + truths[i], "true", "a", "-999");
      texts[i] = spellings.get(random.nextInt(spellings.size()));
    }
    // Whether this spelling is missing depends on the other texts of its column.
    Arrays.setAll(texts, i -> texts[i].replaceFirst("^(-999|1)\\.0$", "$1"));
    return List.of(
        new Values(Column.of("x", doubles), i -> doubles[i]),
        new Values(Column.of("x", floats), i -> floats[i]),
        new Values(Column.of("x", longs), i -> longs[i]),
        new Values(
            HostColumn.wrap("x", ColumnType.UINT64, MemorySegment.ofArray(longs)),
            i -> new BigInteger(Long.toUnsignedString(longs[i]))),
        new Values(Column.of("x", truths).meaning(Unit.BOOLEAN), i -> truths[i] == 1),
        new Values(Column.of("x", texts), i -> texts[i]));
  }
}
