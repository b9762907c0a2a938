package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the blocks of the parallel parser begin and end makes no difference. */
class TextFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"a", "a.gz"})
  void aBlockMayEndAnywhereInALine(String name) throws IOException {
    String tail = "\n1 1:2\r\n2\r3 3:4";
    for (int shift = 0; shift <= tail.length(); shift++) {
      String text = "0 #" + "x".repeat(TextBlocks.BYTES - 3 - shift) + tail;
      assertThat(Cells.read(write(name, text))).isEqualTo(SlowParsers.libsvm(text));
      Path faulty = write(name, text + "x");
      assertThatThrownBy(() -> Cells.read(faulty)).hasMessageContaining("line 4: '3:4x'");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "a.gz"})
  void aRowMayBeLongerThanABlock(String name) throws IOException {
    StringBuilder text = new StringBuilder("0 1:1\n1");
    for (int index = 70_000; index > 0; index--) {
      text.append(' ').append(index).append(":1");
    }
    String whole = text + "\n2 2:2";
    assertThat(Cells.read(write(name, whole))).isEqualTo(SlowParsers.libsvm(whole));
    Path faulty = write(name, text + " 69999:2");
    assertThatThrownBy(() -> Cells.read(faulty)).hasMessageContaining("line 2: '69999:2' repeats");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "a.gz"})
  void theFirstOfManyFaultsIsReported(String name) throws IOException {
    Path file =
        write(name, "# c\n".repeat(150_000) + "1 1:1\n".repeat(150_000) + "x\n".repeat(300_000));
    assertThatThrownBy(() -> Cells.read(file)).hasMessageContaining("line 300001: 'x'");
  }

  private Path write(String name, String text) throws IOException {
    return TextSamples.write(folder.resolve(name), text);
  }
}
