package io.ghist.boost;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.ghist.GHist;
import io.ghist.data.Column;
import io.ghist.data.Table;
import io.ghist.format.CutsFile;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import io.ghist.testing.Recorder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelFileTest {
  private static final int ROWS = 300;
  private static final GHist GHIST =
      GHist.builder().label("y").maxBins(5).missing(-999).listener(new Recorder()).build();

  private final float[] floats = new float[ROWS];
  private final double[] doubles = new double[ROWS];
  private final long[] longs = new long[ROWS];
  private final String[] texts = new String[ROWS];

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 4})
  void aLoadedModelPredictsRawRowsAsTheTrainedOneDoesItsIndex(int classes, @TempDir Path folder)
      throws IOException {
    try (GHistIndexMatrix index = GHIST.index(table(classes))) {
      BoostedModel trained = Booster.builder().trees(8).build().train(index);
      Path path = folder.resolve("model.json");
      ModelFile.write(trained, path);
      BoostedModel loaded = ModelFile.read(path);

      assertThat(loaded.trees).isEqualTo(trained.trees);
      assertThat(bytes(loaded)).isEqualTo(Files.readAllBytes(path));
      assertThat(CutsFile.read(path)).isEqualTo(index.cuts());
      Predictions all = trained.predict(index);
      for (int row = 0; row < ROWS; row++) {
        Predictions one = loaded.predict(floats[row], doubles[row], longs[row], texts[row]);
        assertThat(classes == 0 ? one.value(0) : one.probability(0, 1))
            .isEqualTo(classes == 0 ? all.value(row) : all.probability(row, 1));
      }
    }
  }

  @Test
  void aSplitDoesNotListAllTheCategoriesThatItsNodeLacks() throws IOException {
    int categories = 1000;
    String[] names = new String[2 * categories];
    Arrays.setAll(names, row -> "c" + row % categories);
    double[] labels = new SplittableRandom(1).doubles(names.length).toArray();
    GHist ghist = GHist.builder().label("y").maxBins(categories - 10).build();
    try (GHistIndexMatrix index =
        ghist.index(Table.of(Column.of("c", names), Column.of("y", labels)))) {
      BoostedModel model = Booster.builder().trees(1).build().train(index);
      byte[] file = bytes(model);

      assertThat(read(file).trees).isEqualTo(model.trees);
      assertThat(new String(file, UTF_8).split("\"c\\d", 0)).hasSizeLessThan(7 * categories);
    }
  }

  @Test
  void theDeepestTreeReadsBack() throws IOException {
    BoostedModel small = read(fixture());
    Tree tree = new Tree.Leaf(1);
    for (int depth = 0; depth < 64; depth++) {
      tree = new Tree.Branch(new Split(0, 0, null, true, 1), tree, new Tree.Leaf(depth));
    }
    BoostedModel deep =
        new BoostedModel(small.cuts(), "y", List.of(), new double[1], List.of(tree));

    assertThat(read(bytes(deep)).trees).containsExactly(tree);
  }

  @Test
  void versionOneStillReadsAndIsWhatIsWritten() throws IOException {
    BoostedModel model = read(fixture());

    assertThat(model.classes()).containsExactly("no", "yes");
    assertThat(model.predict(1.5, "red").probability(0, 1))
        .isCloseTo(0.18518387079132234, within(1e-12));
    assertThat(bytes(model)).asString(UTF_8).isEqualToNormalizingNewlines(text());
  }

  @Test
  void aFileMayBeIndentedAnew() throws IOException {
    String saved = "\uFEFF" + text().replaceAll("\\s+", "\r\n");

    assertThat(bytes(read(saved.getBytes(UTF_8)))).isEqualTo(bytes(read(fixture())));
  }

  @Test
  void noChangedOrLostByteGivesAnotherModel() throws IOException {
    byte[] whole = bytes(read(fixture()));
    for (int at = 0; at < whole.length - 1; at++) {
      byte[] cut = Arrays.copyOf(whole, at);
      assertThatThrownBy(() -> read(cut)).isInstanceOf(GHistException.class);
      for (int bit : new int[] {1, 2, 32, 128}) {
        byte[] changed = whole.clone();
        changed[at] ^= (byte) bit;
        try {
          assertThat(bytes(read(changed))).isEqualTo(whole);
        } catch (GHistException e) {
          assertThat(e).hasMessageStartingWith("m.json");
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1,\\s+"checksum" | 2, "checksum" | model format version 2, and this ghist reads version 1
          "model" | "other" | is not a ghist model
          (?s).* | a,b | is not a ghist model
          "feature" : "x" | "feature" : "z" | a split is on 'z', which is no feature
          "below" : [\\d.]+ | "below" : 0.123 | 0.123 is no cut of feature 'x'
          "value" : [-\\d.]+ | "value" : 1e999 | a score must be finite
          "value" : [-\\d.]+ | "value" : 7 | has the checksum
          "yes" | "no" | two or more distinct classes
          "start" : \\[ | "start" : [ 1, | must have a length of 1
          "children" | "kids" | a "value" or two "children"
          """)
  void aFaultIsNamed(String pattern, String replacement, String message) throws IOException {
    String changed = text().replaceFirst(pattern, Matcher.quoteReplacement(replacement));

    assertThatThrownBy(() -> read(changed.getBytes(UTF_8)))
        .isInstanceOf(GHistException.class)
        .hasMessageContaining(message);
  }

  @Test
  void endlessNestingOverflowsNoStack() throws IOException {
    String nested = "{\"children\":[".repeat(100_000) + "]}".repeat(100_000) + ",";
    String changed = text().replace("\"trees\" : [", "\"trees\" : [" + nested);

    assertThatThrownBy(() -> read(changed.getBytes(UTF_8))).hasMessageContaining("damaged");
  }

  @Test
  void aRowOfBinsMustSuitTheCuts() throws IOException {
    BoostedModel model = read(fixture());

    assertThat(model.predictBins(new int[] {-1, -1}).probability(0, 1))
        .isEqualTo(model.predict(new double[] {Double.NaN, -999}).probability(0, 1));
    assertThatThrownBy(() -> model.predictBins(new int[1])).hasMessageContaining("but has 1");
    assertThatThrownBy(() -> model.predictBins(new int[] {0, 9})).hasMessageContaining("no bin 9");
  }

  private Table table(int classes) {
    SplittableRandom random = new SplittableRandom(classes);
    double[] amounts = new double[ROWS];
    String[] labels = new String[ROWS];
    for (int row = 0; row < ROWS; row++) {
      floats[row] = row % 7 == 0 ? -999 : random.nextFloat();
      doubles[row] = List.of(0.1, Double.NaN, Double.POSITIVE_INFINITY).get(random.nextInt(3));
      longs[row] = Long.MAX_VALUE - random.nextInt(4);
      texts[row] = "\"\uD83D\uDE00\n" + random.nextInt(9);
      amounts[row] = random.nextGaussian();
      labels[row] = "class " + random.nextInt(Math.max(1, classes));
    }
    return Table.of(
        Column.of("f", floats),
        Column.of("d", doubles),
        Column.of("l", longs),
        Column.of("t", texts),
        classes == 0 ? Column.of("y", amounts) : Column.of("y", labels));
  }

  private static String text() throws IOException {
    return new String(fixture(), UTF_8);
  }

  private static byte[] fixture() throws IOException {
    try (InputStream in = ModelFileTest.class.getResourceAsStream("model-v1.json")) {
      return requireNonNull(in).readAllBytes();
    }
  }

  private static byte[] bytes(BoostedModel model) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ModelFile.write(model, out);
    return out.toByteArray();
  }

  private static BoostedModel read(byte[] file) throws IOException {
    return ModelFile.read(new ByteArrayInputStream(file), "m.json");
  }
}
