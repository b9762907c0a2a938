package io.ghist.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ghist.compute.opencl.OpenClDevices;
import io.ghist.data.Column;
import io.ghist.data.Table;
import io.ghist.format.IndexFile;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.testing.ArrowData;
import io.ghist.testing.OnBothBackEnds;
import io.ghist.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each command, used as intended. */
class CommandsTest {
  @TempDir Path folder;

  @BeforeEach
  void buildAnIndex() throws IOException {
    Table table =
        Table.of(
            Column.of("größe", new double[] {1.5, -999, 2.5, 2.5}),
            Column.of("n", new int[] {1, 2, 3, 4}),
            Column.of("y", new int[] {0, 1, 0, 1}),
            Column.of("w", new int[] {1, 1, 1, 9}));
    ArrowData.write(table, folder.resolve("in.arrow"));
    run("build @in.arrow -o @index --label y --weight w --missing -999 --max-bins 2");
  }

  @OnBothBackEnds
  void buildIndexesTheShippedDataAsTheLibraryDoes(TestDevices device) {
    Path flights = Path.of("datasets/flights-200k.arrow");
    try (GHistIndexMatrix index = device.builder().build().index(flights)) {
      IndexFile.write(index, folder.resolve("expected"));
    }
    assertThat(run("build " + flights + " -o @found --threads 3 --device " + device))
        .contains("200,000 rows x 3 features", "dense, 8 bits", "600.0 kB", "device", "time");
    assertThat(folder.resolve("found")).hasSameBinaryContentAs(folder.resolve("expected"));
  }

  @Test
  void buildJoinsInputsAndLeavesOutColumns() {
    assertThat(run("build @in.arrow --ignore größe,y @in.arrow --ignore=w --bits 16 -o @joined"))
        .contains("8 rows x 1 feature,", "16 bits");
  }

  @ParameterizedTest
  @CsvSource({"-1e30, -1.0E30", "-inf, -Infinity", "0, 0"})
  void aMissingValueIsNotTakenForAnOption(String given, String shown) {
    assertThat(run("build @in.arrow -o @out --missing " + given)).contains("missing  " + shown);
  }

  @ParameterizedTest
  @ValueSource(strings = {"@index", "@cuts.json"})
  void buildAppliesSavedCuts(String cuts) {
    run("cuts @index -o @cuts.json");
    run("build @in.arrow -o @again --label y --weight w --cuts " + cuts);
    assertThat(folder.resolve("again")).hasSameBinaryContentAs(folder.resolve("index"));
  }

  @Test
  void buildWarnsOfAnAbsentLabel() {
    Run run = Run.of(folder, "build @in.arrow -o @again --label z --cuts @index");
    assertThat(run.status()).isZero();
    assertThat(run.err()).hasLineCount(1).contains("warning", "'z'");
  }

  @Test
  void cutsPrintsWhatItSavesForATrainer() throws IOException {
    Run warned = Run.of(folder, "cuts @index --format CatBoost");
    assertThat(warned.out()).contains("0\t2.49999976");
    assertThat(warned.err()).contains("warning", "-999");
    run("build @in.arrow -o @index");
    for (String format : new String[] {"xgboost", "lightgbm", "catboost"}) {
      assertThat(run("cuts @index -o @theirs --format " + format)).isEmpty();
      assertThat(folder.resolve("theirs")).hasContent(run("cuts @index --format " + format));
    }
  }

  @Test
  void cutsPrintsJson() throws IOException {
    JsonNode features =
        new ObjectMapper().readTree(run("cuts @index --format json")).get("features");
    assertThat(features.findValuesAsText("name")).containsExactly("größe", "n");
    assertThat(features.findValues("cuts")).hasToString("[[2.5], [4]]");
    assertThat(features.findValues("hitCounts")).hasToString("[[1,2], [3,1]]");
  }

  @Test
  void exportWritesArrow() throws IOException {
    run("export @index -o @bins.arrow");
    assertThat(ArrowData.read(folder.resolve("bins.arrow")).getFirst().cells())
        .containsExactly(0.0, null, 1.0, 1.0);
  }

  @Test
  void inspectDescribesTheIndex() throws IOException {
    assertThat(run("inspect @index"))
        .contains("4 rows x 2 features, 4 bins, 1 missing cell", "größe");
    assertThat(new ObjectMapper().readTree(run("inspect @index --json")).toString())
        .startsWith(
            "{'rows':4,'features':2,'bins':4,'entries':7,'layout':'dense','bits':8,'indexBytes':8"
                .replace('\'', '"'));
  }

  @Test
  void verifyAcceptsAWholeIndex() {
    assertThat(run("verify @index")).contains("index: ok");
  }

  @Test
  void devicesListsTheCpuAndEveryOpenClDevice() {
    String listed = run("devices");
    assertThat(listed).startsWith("cpu");
    OpenClDevices.all().forEach(device -> assertThat(listed).contains(device.name()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"build", "cuts", "export", "inspect", "verify", "devices"})
  void everyCommandHasHelp(String command) {
    assertThat(run("--help")).contains("  " + command + " ");
    assertThat(run(command + " --help"))
        .startsWith("Usage: ghist " + command)
        .isEqualTo(run("help " + command));
  }

  @Test
  void noCommandShowsTheHelpAndFails() {
    assertThat(Run.of(folder, "")).isEqualTo(new Run(2, "", run("--help")));
  }

  @Test
  void versionIsOneLine() {
    assertThat(run("--version")).startsWith("ghist ").hasLineCount(1);
  }

  private String run(String line) {
    return Run.output(folder, line);
  }
}
