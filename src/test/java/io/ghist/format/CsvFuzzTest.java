package io.ghist.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.support.GHistException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the CSV reader with a regular expression and the JDK's number parsers. */
class CsvFuzzTest {
  private static final Pattern FIELD =
      Pattern.compile(" *+(?:\"((?:[^\"]|\"\")*+)\" *|(?!\")([^,\r\n]*?) *)(,|\r\n|\r|\n|\\z)");
  private static final String[] PIECES = {
    "a", "b", "\u00e9", " ", ",", "\"", "\n", "\r", "\r\n", "\0", "-", "abcdefghijk"
  };

  private final Random random = new Random(4);

  @TempDir Path folder;

  @Test
  void damagedRowsAreSplitAlikeOrRefused() throws IOException {
    int refused = 0;
    for (int round = 0; round < 1500; round++) {
      StringBuilder text = new StringBuilder();
      for (int row = 0; row < 3; row++) {
        text.append(text()).append(',').append(text()).append(lineEnd());
      }
      int at = random.nextInt(text.length());
      text.replace(at, at + random.nextInt(2), PIECES[random.nextInt(PIECES.length)]);
      Path file = write("x,y\nq,q\n" + text);
      List<List<String>> rows = split("q,q\n" + text, 2);
      if (rows == null) {
        refused++;
        assertThatThrownBy(() -> read(file), "%s", text).isInstanceOf(GHistException.class);
      } else {
        assertThat(read(file))
            .as("%s", text)
            .containsExactly(show("x text", rows, 0), show("y text", rows, 1));
      }
    }
    assertThat(refused).isBetween(150, 1350);
  }

  @Test
  void aLongTableIsReadAlike() throws IOException {
    List<Supplier<String>> makers =
        List.of(
            this::text,
            () -> Long.toString(random.nextLong() >> random.nextInt(64)),
            this::decimal);
    StringBuilder text = new StringBuilder();
    while (text.length() < 8 * TextBlocks.BYTES) {
      for (Supplier<String> maker : makers) {
        text.append(random.nextInt(9) == 0 ? "" : maker.get()).append(',');
      }
      text.append('q').append(lineEnd());
    }
    List<List<String>> rows = split(text.toString(), 4);
    for (List<String> row : rows) {
      row.set(2, row.get(2).isEmpty() ? "" : Double.valueOf(row.get(2)).toString());
    }
    assertThat(read(write("t,i,f,q\n" + text)))
        .startsWith(show("t text", rows, 0), show("i int64", rows, 1), show("f float64", rows, 2));
  }

  @Test
  void decimalsAreRoundedAsTheJdkDoes() {
    NumberText numbers = new NumberText('.', false);
    for (int round = 0; round < 100_000; round++) {
      String decimal = decimal();
      byte[] bytes = (decimal + "," + "7".repeat(round % 20)).getBytes(UTF_8);
      double read = numbers.readDouble(bytes, 0, decimal.length()) ? numbers.value() : Double.NaN;
      assertThat(read).as(decimal).isEqualTo(Double.parseDouble(decimal));
    }
  }

  /** Includes numbers next to the middle of two doubles, where rounding is hardest. */
  private String decimal() {
    double value = random.nextGaussian() * Math.pow(10, random.nextInt(-70, 70));
    BigDecimal middle = new BigDecimal(value).add(new BigDecimal(Math.ulp(value) / 2));
    return switch (random.nextInt(4)) {
      case 0 -> Double.toString(value);
      case 1 -> Float.toString((float) random.nextGaussian() / 100);
      case 2 -> random.nextLong(1L << 52, 1L << 55) + "." + 5 * random.nextInt(2);
      default -> {
        BigDecimal near = middle.round(new MathContext(random.nextInt(15, 22)));
        yield near.unscaledValue() + "e" + -near.scale();
      }
    };
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(4); left > 0; left--) {
      text.append(PIECES[random.nextInt(PIECES.length)]);
    }
    String plain = text.toString();
    return plain.matches("[^,\"\r\n]*") ? plain : '"' + plain.replace("\"", "\"\"") + '"';
  }

  private String lineEnd() {
    return List.of("\n", "\r\n", "\r").get(random.nextInt(3));
  }

  /** Returns the rows, or null if the text is no table of that width. */
  private static List<List<String>> split(String text, int width) {
    List<List<String>> rows = new ArrayList<>();
    Matcher field = FIELD.matcher(text);
    for (int at = 0; at < text.length(); ) {
      List<String> row = new ArrayList<>();
      do {
        if (!field.region(at, text.length()).lookingAt()) {
          return null;
        }
        row.add(field.group(1) == null ? field.group(2) : field.group(1).replace("\"\"", "\""));
        at = field.end();
      } while (field.group(3).equals(","));
      if (!String.join("", row).isEmpty()) {
        if (row.size() < width || !String.join("", row.subList(width, row.size())).isEmpty()) {
          return null;
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static String show(String heading, List<List<String>> rows, int column) {
    List<String> cells =
        rows.stream().map(row -> row.get(column).isEmpty() ? "null" : row.get(column)).toList();
    return heading + ": " + String.join(" ", cells);
  }

  private static List<String> read(Path file) {
    return Texts.read("delimiter=comma header=yes skip=0", file).columns();
  }

  /** A new file each time, as some file systems flush one that is overwritten. */
  private Path write(String text) throws IOException {
    Path file = folder.resolve("a.csv");
    Files.deleteIfExists(file);
    return Files.writeString(file, text);
  }
}
