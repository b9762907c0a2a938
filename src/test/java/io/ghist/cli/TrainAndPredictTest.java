package io.ghist.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ghist.GHist;
import io.ghist.boost.BoostedModel;
import io.ghist.boost.Booster;
import io.ghist.boost.ModelFile;
import io.ghist.boost.Objective;
import io.ghist.index.GHistIndexMatrix;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrainAndPredictTest {
  private static final int ROWS = 120;

  @TempDir Path folder;

  @BeforeEach
  void writeFiles() throws IOException {
    write("in.csv", "x,c,w,y", ROWS, i -> x(i) + "," + c(i) + "," + (1 + i % 2) + "," + y(i));
    write("bare.csv", "c,x", ROWS, i -> c(i) + "," + x(i));
    output("build @in.csv --label y --weight w -o @in.ghist");
    output("train @in.csv --label y --weight w --trees 30 -o @model");
  }

  @Test
  void predictionsAreThoseOfTheModelRowByRow() throws IOException {
    BoostedModel model = ModelFile.read(folder.resolve("model"));
    int rows = 50_000;
    write("long.csv", "x,c", rows, i -> x(i) + "," + c(i));

    assertThat(output("predict @model @long.csv --threads 2 -o @out")).contains("50,000 rows");
    List<String> lines = lines("out");
    assertThat(lines).hasSize(1 + rows).startsWith("prediction,probability_no,probability_yes");
    for (int i = 0; i < rows; i++) {
      double yes = model.predict(x(i), c(i)).probability(0, 1);
      assertThat(lines.get(1 + i)).isEqualTo(y(i) + "," + (1 - yes) + "," + yes);
    }
  }

  @Test
  void aRowInWhichEverythingIsMissingHasItsPrediction() throws IOException {
    Files.writeString(folder.resolve("holes.csv"), "x,c\n1,red\n,\n\n30,blue\n,\n");
    Files.writeString(folder.resolve("na.csv"), "x,c\n1,red\nNA,NA\n30,blue\nNA,NA\n");
    output("predict @model @holes.csv -o @out");
    output("predict @model @na.csv -o @expected");

    assertThat(lines("out")).hasSize(5).isEqualTo(lines("expected"));
    assertThat(Run.of(folder, "predict @model @holes.csv --empty-rows skip -o @out").err())
        .contains("left out: 2");
    assertThat(lines("out")).hasSize(3);
  }

  @Test
  void aStrayWordBringsNoAdviceThatTheModelRulesOut() throws IOException {
    Files.writeString(folder.resolve("stray.csv"), "x,c\n1,red\nunknown,red\n30,blue\n");

    assertThat(Run.of(folder, "predict @model @stray.csv -o @out").err())
        .contains("line 3", "'unknown'", "leave the cell empty if it means missing")
        .doesNotContain("--");
  }

  @Test
  void aTableItsIndexAndItsPartsGiveOneModel() throws IOException {
    Files.createDirectory(folder.resolve("parts"));
    Files.copy(folder.resolve("in.ghist"), folder.resolve("parts/part-00000-of-00001.ghist"));

    for (String input : List.of("@in.ghist", "@in.ghist --label y --threads 1", "@parts")) {
      output("train " + input + " --trees 30 -o @other");
      assertThat(folder.resolve("other")).hasSameBinaryContentAs(folder.resolve("model"));
    }
  }

  @Test
  void everyOptionReachesTheBooster() {
    output(
        "train @in.csv --label w --ignore y --max-bins 9 --objective regression --trees 7 --depth 2"
            + " --learning-rate 0.3 --lambda 4 --min-child-weight 9 --row-sample 0.8"
            + " --feature-sample 0.5 --seed 12345678901 -o @model");
    GHist ghist = GHist.builder().label("w").ignore("y").maxBins(9).build();
    try (GHistIndexMatrix index = ghist.index(folder.resolve("in.csv"))) {
      Booster.Builder booster = Booster.builder().objective(Objective.REGRESSION).trees(7).depth(2);
      booster.learningRate(0.3).lambda(4).minChildWeight(9).rowSample(0.8).featureSample(0.5);
      ModelFile.write(booster.seed(12345678901L).build().train(index), folder.resolve("other"));
    }

    assertThat(folder.resolve("model")).hasSameBinaryContentAs(folder.resolve("other"));
  }

  @Test
  void otherColumnsTheirOrderAndTheFormOfTheInputDoNotMatter() throws IOException {
    write("odd.csv", "y,w,c,x", ROWS, i -> (i % 2 == 0 ? "" : "new") + ",-1," + c(i) + "," + x(i));
    output("build @bare.csv --cuts @model -o @bare.ghist");
    output("predict @model @bare.csv -o @expected");

    for (String input : List.of("@in.csv", "@odd.csv", "@in.ghist", "@bare.ghist")) {
      output("predict @model " + input + " -o @out");
      assertThat(folder.resolve("out")).hasSameBinaryContentAs(folder.resolve("expected"));
    }
  }

  @Test
  void validationRowsEndTheTraining() throws IOException {
    write("opposite.csv", "w,y,c,x", ROWS, i -> "1," + y(i + 20) + "," + c(i) + "," + x(i));
    output("build @opposite.csv --cuts @model --label y --weight w -o @opposite.ghist");

    for (String inputs :
        List.of(
            "@in.csv --label y --weight w --validation @opposite.csv",
            "@in.csv --label y --categorical c,w --validation @opposite.csv",
            "@in.ghist --validation @opposite.csv --delimiter comma",
            "@in.ghist --validation @opposite.ghist")) {
      assertThat(output("train " + inputs + " --patience 3 -o @model"))
          .containsPattern("objective +classification")
          .containsPattern("classes +no, yes")
          .containsPattern("rounds +1, the best of 4")
          .containsPattern("validation +log loss 0\\.7")
          .containsPattern("importance +x \\(100.0%\\)");
    }
  }

  @Test
  void aRegressionHasOneColumn() throws IOException {
    write("line.csv", "x,y", ROWS, i -> i + "," + i / 2.0);
    assertThat(output("train @line.csv --label y --validation @line.csv -o @model"))
        .contains("regression", "RMSE");
    output("predict @model @line.csv -o @out");

    assertThat(lines("out").getFirst()).isEqualTo("prediction");
    assertThat(Double.parseDouble(lines("out").get(61))).isCloseTo(30, within(0.5));
  }

  @Test
  void libsvmHasItsOwnLabelWhoseClassesStayNumbers() throws IOException {
    write("in.svm", "-1 1:1", ROWS, i -> i % 2 == 0 ? "+1 2:1" : "-1 1:1");
    output("train @in.svm --validation @in.svm -o @model");
    output("predict @model @in.svm -o @out");

    assertThat(lines("out").getFirst()).isEqualTo("prediction,probability_-1,probability_1");
    assertThat(lines("out").get(1)).startsWith("-1,0.9");
    assertThat(lines("out").get(2)).startsWith("1,0.0");
  }

  @Test
  void aLabelAndAWeightAmongSparseFeaturesAreNoUnknownFeatures() throws IOException {
    write("in.svm", "0 1:1 3:2 4:1", ROWS, i -> "0 1:" + i % 2 + " 3:" + (1 + i % 2) + " 4:2");
    output("train @in.svm --label 3 --weight 4 -o @model");
    output("predict @model @in.svm --ignore 4 -o @out");

    assertThat(lines("out").get(2)).startsWith("1,0.9");
  }

  @Test
  void textsOfClassesStayText() throws IOException {
    List<String> classes = List.of("=1+1", "\"a,\"\"b\"\"\"", "007");
    write("texts.csv", "x,y", ROWS, i -> i % 3 + "," + classes.get(i % 3));
    output("train @texts.csv --label y -o @model");
    output("predict @model @texts.csv -o @out");

    assertThat(lines("out").getFirst())
        .isEqualTo("prediction,probability_007,probability_=1+1,\"probability_a,\"\"b\"\"\"");
    assertThat(lines("out").get(1)).startsWith("\"'=1+1\",");
    assertThat(lines("out").get(2)).startsWith("\"a,\"\"b\"\"\",");
    assertThat(lines("out").get(3)).startsWith("\"007\",");
  }

  @ParameterizedTest
  @CsvSource({"-999, 1, 2", "-999, 0.5, 1.5", "-999, a, b", "?, a, b", "?, 1, 2", "0.1, 0.5, 1"})
  void theMissingValueIsNoLabel(String missing, String even, String odd) throws IOException {
    write("good.csv", "x,y", ROWS, i -> i + "," + (i % 2 == 0 ? even : odd));
    write("gap.csv", "x,y", ROWS, i -> i + "," + (i == 7 ? missing : i % 2 == 0 ? even : odd));
    String options = " --label y -o @out --missing " + missing;

    assertThat(Run.of(folder, "train @gap.csv" + options).err())
        .contains("label 'y' is missing in row 7 (");
    assertThat(Run.of(folder, "train @good.csv --validation @gap.csv" + options).err())
        .contains("is missing in row 7 of the validation data");
  }

  @Test
  void aReadOnlyFolderIsRefusedBeforeTheInputIsRead() throws IOException {
    Path locked = Files.createDirectory(folder.resolve("locked"));
    assumeTrue(locked.toFile().setWritable(false) && !Files.isWritable(locked));

    assertThat(Run.of(folder, "train @in.csv --label z -o @locked/model").err())
        .contains("its folder is read-only");
  }

  @Test
  void integersThatADoubleCannotTellApartAreNoClasses() throws IOException {
    write("ids.csv", "x,y", ROWS, i -> i + "," + (i % 3 == 0 ? 0 : Long.MAX_VALUE - i % 3));

    assertThat(Run.of(folder, "train @ids.csv --label y -o @out").err())
        .contains("too large a number for a class in row 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          train @in.csv --label y                                 | -o MODEL is missing
          train @in.csv -o @model                                 | --label COL is missing
          train @in.csv --label z -o @model                       | no column 'z'
          train @in.csv --label z --cuts @in.ghist -o @model      | no column 'z' for the label
          train @in.csv --label y -o @in.csv                      | also an input
          train @in.ghist --validation @in.csv -o @in.csv         | also an input
          train @in.ghist --validation @absent -o @model          | absent: no such file
          train @in.ghist --validation @bare.csv -o @model        | no column 'y' for the label
          train @in.ghist --validation @other.ghist -o @model     | other cuts than the training data
          train @in.ghist --label x -o @model                     | has the label 'y', not 'x'
          train @in.ghist --max-bins 9 -o @model                  | --max-bins cannot apply
          train @in.ghist --header yes -o @model                  | --header cannot apply
          train @in.ghist @in.csv -o @model                       | cannot be joined
          train @other.ghist -o @model                            | other.ghist has no label
          train @in.ghist --patience 3 -o @model                  | --patience needs --validation
          train @in.ghist --learning-rate 0,1 -o @model           | --learning-rate needs a number
          train @in.ghist --depth 0 -o @model                     | --depth: the depth must be
          train @in.ghist --objective regression -o @model        | holds text
          predict @model -o @out                                  | INPUT is missing
          predict @model @in.csv                                  | -o FILE.csv is missing
          predict @model @in.csv -o @model                        | also an input
          predict @model @in.csv -o @in.csv                       | also an input
          predict @model @in.csv -o @out.parquet                  | should end in .csv
          predict @in.csv @model -o @out                          | in.csv is not a ghist model
          predict @model @other.ghist -o @out                     | other cuts than the model
          predict @model @in.ghist --device cpu -o @out           | --device cannot apply
          predict @model @narrow.csv -o @out                      | no column 'c'
          """)
  void aFailureIsOneLineAndChangesNoFile(String line, String message) throws IOException {
    write("narrow.csv", "x", 3, i -> i + ".5");
    output("build @narrow.csv -o @other.ghist");
    byte[] model = Files.readAllBytes(folder.resolve("model"));

    Run run = Run.of(folder, line);

    assertThat(run.status()).isNotZero();
    assertThat(run.err()).contains(message).hasLineCount(1);
    assertThat(folder.resolve("model")).hasBinaryContent(model);
    assertThat(folder.resolve("out")).doesNotExist();
  }

  private static double x(int row) {
    return row % 40 + 0.5;
  }

  private static String c(int row) {
    return List.of("red", "green", "blue").get(row % 3);
  }

  private static String y(int row) {
    return x(row) < 20 ? "no" : "yes";
  }

  private String output(String line) {
    return Run.output(folder, line);
  }

  private List<String> lines(String name) throws IOException {
    return Files.readAllLines(folder.resolve(name));
  }

  private void write(String name, String first, int rows, IntFunction<String> row)
      throws IOException {
    Files.write(
        folder.resolve(name),
        Stream.concat(Stream.of(first), IntStream.range(0, rows).mapToObj(row)).toList());
  }
}
