package io.ghist.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.GZIPInputStream;

/**
 * The run from which the launcher's cache is recorded. It uses every format and command, so that
 * their classes come linked. It also repeats its samples until the hot loops are compiled, since
 * the JVM keeps their profiles and later skips the slow code that collects them.
 */
public final class Rehearsal {
  private static final int COPIES = 64;

  /** The code that runs once per feature or block needs more than one build to be compiled. */
  private static final int ROUNDS = 5;

  private final Path samples;
  private final Path folder;
  private final String index;
  private int failures;

  private Rehearsal(Path samples, Path folder) {
    this.samples = samples;
    this.folder = folder;
    index = output("index.ghist");
  }

  /** Takes the folder of the samples, and a folder to write to. */
  public static void main(String[] arguments) throws IOException {
    // A command that fails only leaves some classes out of the cache.
    int _ = perform(Path.of(arguments[0]), Path.of(arguments[1]), COPIES);
    // Starting has classes of its own.
    Main.main(new String[] {"--version"});
  }

  /** Returns how many commands failed. */
  static int perform(Path samples, Path folder, int copies) throws IOException {
    Rehearsal rehearsal = new Rehearsal(samples, folder);
    rehearsal.smallInputs();
    rehearsal.otherCommands();
    for (int round = 0; round < ROUNDS; round++) {
      rehearsal.largeInputs(copies);
    }
    return rehearsal.failures;
  }

  private void smallInputs() {
    for (String name :
        List.of(
            "table.arff",
            "sparse.mtx",
            "sparse.svm.gz",
            "zstd.feather",
            "zstd.parquet",
            "table.csv.gz")) {
      run("build", sample(name), "-o", index);
    }
  }

  private void otherCommands() {
    String table = sample("zstd.feather");
    String model = output("model.json");
    run("build", table, "--label", "label", "--ignore", "b", "--missing", "-1", "-o", index);
    run("build", table, "--cuts", index, "-o", output("other.ghist"));
    run("verify", index);
    run("inspect", index);
    run("inspect", index, "--json");
    run("cuts", index, "-o", output("cuts.json"));
    for (String name : List.of("bins.arrow", "bins.parquet", "bins.csv")) {
      run("export", index, "-o", output(name));
    }
    run("build", output("bins.arrow"), "-o", index);
    run("train", sample("table.feather"), "--label", "label", "--trees", "3", "-o", model);
    run("predict", model, table, "-o", output("predictions.csv"));
  }

  private void largeInputs(int copies) throws IOException {
    for (String name : List.of("table.feather", "table.parquet")) {
      List<String> words = new ArrayList<>(List.of("build", "--label", "label", "-o", index));
      words.addAll(Collections.nCopies(copies, sample(name)));
      run(words.toArray(String[]::new));
    }
    run("build", repeated("table.csv", copies, true), "-o", index);
    run("build", repeated("sparse.svm", 4 * copies, false), "-o", index);
  }

  /** Unpacks a text, and writes its rows so many times. */
  private String repeated(String name, int copies, boolean header) throws IOException {
    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(samples.resolve(name + ".gz")))) {
      String text = new String(in.readAllBytes(), ISO_8859_1);
      String rows = header ? text.substring(text.indexOf('\n') + 1) : text;
      Files.writeString(folder.resolve(name), text + rows.repeat(copies - 1), ISO_8859_1);
      return output(name);
    }
  }

  private String sample(String name) {
    return samples.resolve(name).toString();
  }

  private String output(String name) {
    return folder.resolve(name).toString();
  }

  private void run(String... arguments) {
    failures += Main.run(arguments, System.out, System.err) == 0 ? 0 : 1;
  }
}
