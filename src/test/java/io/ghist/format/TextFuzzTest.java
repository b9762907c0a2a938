package io.ghist.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.support.GHistException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A mutated file is read as the slow parser reads it, or both refuse it. */
class TextFuzzTest {
  private static final int ROUNDS = Integer.getInteger("ghist.fuzzRounds", 1500);
  private static final String[] PIECES =
      "0|1|7|.|-|+|e|E|:| |\t|\n|\r|#|%|,|f|d|\0|\13|nan|inf|qid:|99999999999|9223372036854775807"
          .split("\\|", -1);

  @TempDir Path folder;
  private final Random random = new Random(4);

  @Test
  void libsvm() throws IOException {
    int read = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String text = TextSamples.libsvm(random, 3, 3, random.nextBoolean());
      read += compare(mutate(text, 0), SlowParsers::libsvm) ? 1 : 0;
    }
    assertThat(read).isBetween(ROUNDS / 10, ROUNDS * 9 / 10);
  }

  @Test
  void matrixMarket() throws IOException {
    List<String> kinds =
        List.of("real general", "real skew-symmetric", "integer symmetric", "pattern general");
    int read = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String text = TextSamples.matrixMarket(random, kinds.get(round % kinds.size()), 20, 3);
      read += compare(mutate(text, text.indexOf('\n') + 1), SlowParsers::matrixMarket) ? 1 : 0;
    }
    assertThat(read).isBetween(ROUNDS / 10, ROUNDS * 9 / 10);
  }

  @Test
  void aDamagedBannerChangesNothingOrIsRefused() throws IOException {
    String text = TextSamples.matrixMarket(random, "real symmetric", 20, 3);
    int end = text.indexOf('\n');
    for (int round = 0; round < ROUNDS / 5; round++) {
      Path file = write(mutate(text.substring(0, end), 0) + text.substring(end));
      try {
        assertThat(Cells.read(file)).isEqualTo(SlowParsers.matrixMarket(text));
      } catch (GHistException e) {
        assertThat(e).hasMessageStartingWith(file.toString());
      }
    }
  }

  private boolean compare(String text, Function<String, Cells> slow) throws IOException {
    Path file = write(text);
    Cells expected;
    try {
      expected = slow.apply(text);
    } catch (IllegalArgumentException _) {
      assertThatThrownBy(() -> Cells.read(file), "%s", text)
          .isInstanceOf(GHistException.class)
          .hasMessageStartingWith(file.toString());
      return false;
    }
    assertThat(Cells.read(file)).as("%s", text).isEqualTo(expected);
    return true;
  }

  private String mutate(String original, int from) {
    StringBuilder text = new StringBuilder(original);
    for (int left = random.nextInt(1, 3); left > 0; left--) {
      int at = random.nextInt(from, text.length() + 1);
      String piece =
          switch (random.nextInt(6)) {
            case 0 -> "";
            case 1 -> Character.toString(random.nextInt(256));
            default -> PIECES[random.nextInt(PIECES.length)];
          };
      text.replace(at, at + (random.nextInt(20) == 0 ? text.length() : random.nextInt(3)), piece);
    }
    return text.toString();
  }

  /** A new file each time, as some file systems flush one that is overwritten. */
  private Path write(String text) throws IOException {
    Path file = folder.resolve("mutant.svm");
    Files.deleteIfExists(file);
    return Files.writeString(file, text, ISO_8859_1);
  }
}
