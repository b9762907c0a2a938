package io.ghist.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.GHist;
import io.ghist.data.HostColumn;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import io.ghist.testing.ArrowData;
import io.ghist.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableFilesTest {
  private static final String FOREIGN =
      "is not CSV, ARFF, Parquet, Arrow IPC, LIBSVM or Matrix Market";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"a.arrow", "a.stream"})
  void arrowIsReadInsideGzipUnderAnyName(String name) throws IOException {
    byte[] arrow = Files.readAllBytes(ArrowData.write(Samples.x(3, 1), folder.resolve(name)));
    try (OpenTable open = TableFiles.open(write(TextSamples.gzip(arrow)))) {
      assertThat(ArrowData.cells((HostColumn) open.table().columns().getFirst()))
          .containsExactly(3.0, 1.0);
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aPipeIsRead() throws Exception {
    Path pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    FutureTask<Path> writer =
        new FutureTask<>(() -> Files.write(pipe, TextSamples.gzip("1 2:3".getBytes(UTF_8))));
    Thread.ofPlatform().daemon().start(writer);
    assertThat(Cells.read(pipe).text()).isEqualTo("0,2=3.0");
    assertThat(writer.get()).isEqualTo(pipe);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"a": 1}                  | convert it
          \\177ELF\\2\\1\\1\\0\\0   | convert it
          \\211PNG\\r\\n\\32\\n\\0  | convert it
          BZh91AY                   | bzip2
          \\377\\3761\\0            | UTF-16
          """)
  void aForeignFileGetsOneMessage(String escaped, String advice) throws IOException {
    Path file = write(escaped.translateEscapes().getBytes(ISO_8859_1));
    assertThatThrownBy(() -> TableFiles.open(file))
        .isInstanceOf(GHistException.class)
        .hasMessageContainingAll(file + " " + FOREIGN, advice);
  }

  @Test
  void anIndexIsNoInput() {
    Path file = folder.resolve("index");
    try (GHistIndexMatrix index = GHist.builder().build().index(Samples.x(1, 2))) {
      IndexFile.write(index, file);
    }
    assertThatThrownBy(() -> TableFiles.open(file)).hasMessageContaining("is a ghist index");
  }

  @Test
  void formatsDoNotMix() throws IOException {
    Path arrow = ArrowData.write(Samples.x(1), folder.resolve("a.arrow"));
    Path text = TextSamples.write(folder.resolve("b"), "1 1:1");
    assertThatThrownBy(() -> Cells.read(arrow, text))
        .hasMessageContainingAll("b is LIBSVM", "a.arrow is Arrow IPC");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 100_000})
  void damagedGzipIsRefused(int rows) throws IOException {
    byte[] whole = TextSamples.gzip("1 1:1\n".repeat(rows).getBytes(UTF_8));
    for (int length : new int[] {2, 12, whole.length / 2, whole.length - 8, whole.length - 1}) {
      Path file = write(Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> Cells.read(file)).hasMessageStartingWith(file + " is truncated");
    }
    whole[whole.length - 6] ^= 1;
    Path file = write(whole);
    assertThatThrownBy(() -> Cells.read(file)).hasMessageStartingWith(file + " is damaged gzip");
  }

  @Test
  void joinedGzipFilesAreOne() throws IOException {
    Path file = TextSamples.write(folder.resolve("a.gz"), "1 1:1\n");
    Files.write(file, TextSamples.gzip("2 2:2\n".getBytes(UTF_8)), StandardOpenOption.APPEND);
    assertThat(Cells.read(file).text()).isEqualTo("0,1=1.0 1,2=2.0");
  }

  @Test
  void anInterruptStopsReading() throws IOException {
    Path file = TextSamples.write(folder.resolve("a"), "1 1:1");
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> TableFiles.open(file)).isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  private Path write(byte[] bytes) throws IOException {
    return Files.write(folder.resolve("data.txt"), bytes);
  }
}
