package io.ghist.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.compute.opencl.OpenClDevices;
import io.ghist.testing.ArrowData;
import io.ghist.testing.Samples;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A failure is one line that names its cause, and changes no file. */
class FailuresTest {
  @TempDir Path folder;

  @BeforeEach
  void writeFiles() throws IOException {
    Path input = ArrowData.write(Samples.everyType(100), folder.resolve("in.arrow"));
    Run.output(folder, "build @in.arrow -o @index");
    Files.createSymbolicLink(folder.resolve("link"), input);
    Files.createFile(folder.resolve("empty"));
    Files.writeString(folder.resolve("text.csv"), "a,b\n1,2\n3\n4,5\n");
    Files.write(folder.resolve("cut.arrow"), Arrays.copyOf(Files.readAllBytes(input), 2000));
    Files.write(
        folder.resolve("cut.ghist"),
        Arrays.copyOf(Files.readAllBytes(folder.resolve("index")), 2000));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          build @absent -o @index                    | absent: no such file
          build @ -o @index                          | would become a part of the input folder
          build @empty -o @index                     | empty is empty
          build @cut.arrow -o @index                 | cut.arrow is truncated
          build @text.csv -o @index                  | text.csv, line 3: this row has 1 field
          build @index -o @out                       | index is a ghist index
          build @in.arrow -o @index --label z        | no column 'z'
          build @in.arrow -o @index --ignore y,z     | no column 'z'
          build @in.arrow -o @index --weight int16   | in row
          build @in.arrow -o @index --cuts @text.csv | text.csv is neither
          build @in.arrow -o @index --device opencl:99 | no device opencl:99
          build @in.arrow -o @in.arrow               | also an input
          build @in.arrow -o @link                   | also an input
          build @in.arrow -o @index --cuts @index    | also an input
          build @in.arrow -o @absent/index           | there is no folder
          build @in.arrow -o @                       | is a folder
          cuts @index -o @index                      | also an input
          cuts @in.arrow                             | in.arrow is not a ghist index
          export @index -o @bins.txt                 | must end in .arrow
          export @cut.ghist -o @in.arrow             | cut.ghist is truncated
          inspect @empty                             | empty is empty
          verify @cut.ghist                          | cut.ghist is truncated
          """)
  void badFilesAndColumns(String line, String message) throws IOException {
    checkFailure(line, 1, message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bild @in.arrow                             | no command 'bild'
          build -o @index                            | INPUT is missing
          build @in.arrow -o @index --max 4          | no option --max
          build @in.arrow -o @index --max-bins       | --max-bins needs a value
          build @in.arrow -o @index --max-bins many  | whole number, not 'many'
          build @in.arrow -o @index --max-bins 1     | from 2 to 16777216, not 1
          build @in.arrow -o @index --bits 12        | 8, 16 or 32, not 12
          build @in.arrow -o @index --memory 512     | such as 512M, not '512'
          build @in.arrow -o @index --memory 1K      | at least 1 MiB
          build @in.arrow -o @index --temp @nowhere  | there is no folder
          build @in.arrow -o @index --threads 0      | --threads
          build @in.arrow -o @index --missing 0,-999 | one number with a decimal point
          build @in.arrow -o @index --device tpu     | not 'tpu'
          build @in.arrow -o @index -o @out          | more than once
          build @in.arrow -o @out --cuts @index --max-bins 4 | cannot change
          cuts @index --format xml                   | not 'xml'
          export @index                              | -o FILE.arrow is missing
          verify @index @empty                       | one argument too many
          """)
  void badOptions(String line, String message) throws IOException {
    checkFailure(line, 2, message, "--help");
  }

  @Test
  void deviceGpuNeedsAGpu() throws IOException {
    String line = "build @in.arrow -o @index --device gpu";
    Optional<OpenClDevice> gpu = OpenClDevices.bestGpu();
    if (gpu.isPresent()) {
      assertThat(Run.output(folder, line)).contains(gpu.get().name());
    } else {
      checkFailure(line, 1, "no GPU", "use device cpu");
    }
  }

  @Test
  void aLineBreakInANameDoesNotBreakTheMessage() throws IOException {
    checkFailure("build @in.arrow -o @index --label a\nb", 1, "'a\\x0ab'");
  }

  private void checkFailure(String line, int status, String... parts) throws IOException {
    Map<Path, ByteBuffer> before = files();
    Run run = Run.of(folder, line);
    assertThat(run.err())
        .startsWith("ghist: ")
        .hasLineCount(1)
        .contains(parts)
        .doesNotContain("Exception");
    assertThat(run.status()).isEqualTo(status);
    assertThat(run.out()).isEmpty();
    assertThat(files()).isEqualTo(before);
  }

  private Map<Path, ByteBuffer> files() throws IOException {
    Map<Path, ByteBuffer> files = new HashMap<>();
    try (Stream<Path> all = Files.list(folder)) {
      for (Path file : all.toList()) {
        files.put(file, ByteBuffer.wrap(Files.readAllBytes(file)));
      }
    }
    return files;
  }
}
