package io.ghist.smile;

import static io.ghist.smile.Frames.cells;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.GHist;
import io.ghist.support.GHistException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import smile.classification.GradientTreeBoost;
import smile.data.DataFrame;
import smile.data.Tuple;
import smile.data.formula.Formula;
import smile.data.formula.Terms;
import smile.data.measure.NominalScale;
import smile.data.transform.Transform;
import smile.data.vector.StringVector;
import smile.data.vector.ValueVector;
import smile.validation.metric.Accuracy;

class GHistTransformTest {
  private static final Formula FORMULA = Formula.of("y", Terms.dot(), Terms.log("noise"));

  /** Passes frames through, and fails on a single row. */
  private static final class FramesOnly implements Transform {
    private static final long serialVersionUID = 1;

    @Override
    public Tuple apply(Tuple tuple) {
      throw new AssertionError("a frame went row by row");
    }

    @Override
    public DataFrame apply(DataFrame frame) {
      return frame;
    }
  }

  @Test
  void featuresAreReplacedAndTermsAdded() {
    DataFrame test = Frames.measured(2);
    DataFrame binned = both(GHistTransform.fit(FORMULA, Frames.measured(1)), test);
    assertThat(binned.names()).containsExactly("x", "noise", "colour", "y", "log(noise)");
    assertThat(binned.column("y")).isSameAs(test.column("y"));
    assertThat(binned.column("log(noise)").isNull()).isEqualTo(test.column("noise").isNull());
    assertThat(binned.column("colour").toStringArray())
        .isEqualTo(test.column("colour").toStringArray());
  }

  @ParameterizedTest
  @CsvSource({"128, Byte", "129, Short", "32768, Short", "32769, Int"})
  void theHighestBinIsNeverNegative(int bins, String type) {
    int[] values = IntStream.range(0, bins).toArray();
    DataFrame frame = new DataFrame(ValueVector.of("v", values));
    GHistTransform transform = GHistTransform.fit(frame, GHist.builder().maxBins(bins).build());
    ValueVector binned = transform.apply(frame).column(0);
    assertThat(binned.dtype().id().name()).isEqualTo(type);
    assertThat(binned.toIntArray()).isEqualTo(values);
    assertThat(transform.apply(frame.get(bins - 1)).get(0)).isEqualTo(binned.get(bins - 1));
  }

  @Test
  void settingsHoldForFramesAndTuples() {
    DataFrame frame =
        new DataFrame(
            ValueVector.of("id", "p", "q", "r", "s"),
            ValueVector.of("v", new int[] {5, -999, 7, 5}),
            ValueVector.of("text", "(other)", "(other)", "b", "c"));
    GHist ghist = GHist.builder().maxBins(2).ignore("id").missing(-999).build();
    DataFrame binned = both(GHistTransform.fit(frame, ghist), frame);
    assertThat(cells(binned.get(1))).containsExactly("q", null, (byte) 0);
    assertThat(binned.column("text").getString(3)).isEqualTo("((other))");
  }

  @Test
  void columnsAreFoundByNameEvenAfterAFrameChanges() {
    DataFrame frame = Frames.features(1);
    GHistTransform transform = GHistTransform.of(GHistTransform.fit(frame).cuts());
    List<List<Object>> expected = cells(both(transform, frame));
    frame.add(ValueVector.of("extra", new int[Frames.ROWS]));
    assertThat(both(transform, frame).names()).endsWith("extra");
    frame.set("colour", ValueVector.of("colour", frame.column("colour").toStringArray()));
    assertThat(cells(both(transform, frame).drop("extra"))).isEqualTo(expected);
    frame.set(
        "colour",
        ((StringVector) frame.column("colour"))
            .factorize(new NominalScale("red", "green", "blue")));
    DataFrame reordered = both(transform, frame.select("colour", "noise", "x"));
    assertThat(cells(reordered.select("x", "noise", "colour"))).isEqualTo(expected);
    assertThatThrownBy(() -> transform.apply(frame.drop("x").get(0)))
        .isInstanceOf(GHistException.class)
        .hasMessageContaining("no column 'x'");
  }

  @Test
  void timesAreRescaledAndNumbersAreNoTimes() {
    LocalDate day = LocalDate.of(2020, 1, 2);
    GHistTransform transform =
        GHistTransform.fit(new DataFrame(ValueVector.of("t", day.minusDays(1), day)));
    LocalDateTime midnight = day.atStartOfDay();
    DataFrame times = new DataFrame(ValueVector.of("t", midnight.minusSeconds(1), midnight));
    assertThat(both(transform, times).column(0).toIntArray()).containsExactly(0, 1);
    Tuple number = new DataFrame(ValueVector.of("t", new int[] {3})).get(0);
    assertThatThrownBy(() -> transform.apply(number)).hasMessageContaining("numbers in column 't'");
  }

  @Test
  void aFrameWithoutRowsKeepsItsShape() {
    DataFrame frame = Frames.features(1);
    DataFrame binned = GHistTransform.fit(frame).apply(frame.get(new boolean[Frames.ROWS]));
    assertThat(binned.size()).isZero();
    assertThat(binned.names()).isEqualTo(frame.names());
  }

  @Test
  @SuppressWarnings("unchecked") // Transform.fit takes generic varargs.
  void pipelinesTakeFramesWhole() {
    DataFrame frame = Frames.features(1);
    GHistTransform bins = GHistTransform.fit(frame);
    Transform other = new FramesOnly();
    for (Transform chain :
        List.of(
            Transform.pipeline(bins, other, other),
            bins.compose(other).compose(other),
            Transform.fit(frame, GHistTransform::fit, _ -> other))) {
      assertThat(cells(chain.apply(frame))).isEqualTo(cells(bins.apply(frame)));
    }
  }

  @Test
  void aChainKeepsItsOrderAndSurvivesSerialisation() throws Exception {
    DataFrame frame = Frames.measured(1);
    GHistTransform first = GHistTransform.fit(FORMULA, frame);
    GHistTransform second =
        GHistTransform.fit(first.apply(frame), GHist.builder().maxBins(4).build());
    List<List<Object>> expected = cells(second.apply(first.apply(frame)));
    Transform copy = Frames.serialised(first.andThen(second), Transform.class);
    assertThat(cells(both(copy, frame))).isEqualTo(expected);
    assertThat(cells(both(second.compose(first), frame))).isEqualTo(expected);
    assertThat(cells(Transform.pipeline(row -> row, first).apply(frame)))
        .isEqualTo(cells(first.apply(frame)));
  }

  @Test
  void smileTrainsOnTheBins() {
    Formula formula = Formula.lhs("y");
    // A missing value, binned or not, can fail an assertion within Smile's trees.
    DataFrame frame = Frames.classified(1, 0, 1).drop("noise");
    DataFrame binned = GHistTransform.fit(formula, frame).apply(frame);
    GradientTreeBoost model =
        GradientTreeBoost.fit(formula, binned, new GradientTreeBoost.Options(10));
    assertThat(Accuracy.of(frame.column("y").toIntArray(), model.predict(binned)))
        .isGreaterThan(0.97);
  }

  /** Transforms a frame, and checks that its tuples come out the same one by one. */
  private static DataFrame both(Transform transform, DataFrame frame) {
    DataFrame whole = transform.apply(frame);
    for (int row = 0; row < frame.size(); row++) {
      Tuple alone = transform.apply(frame.get(row));
      assertThat(alone.schema()).isEqualTo(whole.schema());
      assertThat(cells(alone)).isEqualTo(cells(whole.get(row)));
    }
    return whole;
  }
}
