package io.ghist.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.stream.Stream;

/** One run of the command, in this JVM. */
record Run(int status, String out, String err) {
  /** Splits a line at its spaces. A word that starts with @ names a file in the folder. */
  static Run of(Path folder, String line) {
    String[] words =
        Stream.of(line.split(" ", 0))
            .filter(word -> !word.isEmpty())
            .map(word -> word.startsWith("@") ? folder.resolve(word.substring(1)).toString() : word)
            .toArray(String[]::new);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(words, new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Returns the output of a run that must succeed without a warning. */
  static String output(Path folder, String line) {
    Run run = of(folder, line);
    assertThat(run.err).isEmpty();
    assertThat(run.status).isZero();
    return run.out;
  }
}
