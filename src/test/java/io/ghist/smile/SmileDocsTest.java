package io.ghist.smile;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.GHist;
import io.ghist.boost.Booster;
import io.ghist.format.IndexFile;
import io.ghist.index.GHistIndexMatrix;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import smile.data.DataFrame;
import smile.data.Tuple;
import smile.data.formula.Formula;
import smile.validation.CrossValidation;
import smile.validation.metric.Accuracy;

/** Runs the examples of docs/smile.md. */
class SmileDocsTest {
  private final Formula formula = Formula.lhs("y");
  private final DataFrame train = Frames.classified(1, 0, 1);
  private final DataFrame test = Frames.classified(2, 0, 1);

  @Test
  void everyExampleIsHere() throws IOException {
    String source = Files.readString(Path.of("src/test/java/io/ghist/smile/SmileDocsTest.java"));
    List<String> examples =
        Pattern.compile("(?s)```java(.*?)```")
            .matcher(Files.readString(Path.of("docs/smile.md")))
            .results()
            .map(match -> match.group(1).replaceAll("\\s", ""))
            .toList();
    assertThat(examples).isNotEmpty();
    assertThat(source.replaceAll("\\s", "")).contains(examples);
  }

  @Test
  void boosting() {
    GHistClassifier model = GHistClassifier.fit(formula, train);
    int[] predicted = model.predict(test);

    assertThat(Accuracy.of(test.column("y").toIntArray(), predicted)).isGreaterThan(0.95);
  }

  @Test
  void validation() {
    GHist ghist = GHist.builder().maxBins(64).build();
    Booster booster = Booster.builder().trees(30).depth(4).build();
    var folds =
        CrossValidation.classification(
            5, formula, train, (f, rows) -> GHistClassifier.fit(f, rows, ghist, booster));

    assertThat(folds.avg().auc()).isGreaterThan(0.95);
  }

  @Test
  void binning() {
    GHistTransform bins = GHistTransform.fit(formula, train);
    DataFrame binned = bins.apply(test);
    Tuple one = bins.apply(test.get(0));

    assertThat(Frames.cells(one)).isEqualTo(Frames.cells(binned.get(0)));
  }

  @Test
  void indexing(@TempDir Path folder) {
    Path file = folder.resolve("train.ghist");
    GHist ghist = GHist.builder().build();

    try (GHistIndexMatrix index = ghist.index(SmileTables.of(formula, train))) {
      IndexFile.write(index, file);
    }

    try (GHistIndexMatrix saved = IndexFile.read(file)) {
      assertThat(saved.rows()).isEqualTo(train.size());
      assertThat(saved.label().orElseThrow().name()).isEqualTo("y");
    }
  }
}
