package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FoldersTest {
  @TempDir Path folder;

  @Test
  void partsComeInNaturalOrderAndShareTheirTypes() throws IOException {
    write("part-10.csv.gz", "a,b\n3.5,7\n");
    write("part-2.csv", "a,b\n2,NA\n");
    write("part-01.csv", "a,b\n1,\n");
    write("part-3.csv", "a,b\n");
    write("part-4.csv", "");
    write("z/_more", "4,8\n");
    for (String name : new String[] {"_SUCCESS", ".hidden", "part-2.crc", "_temporary/part-5"}) {
      write(name, "a,b\n9,9\n");
    }
    Texts table = Texts.read(null, folder);
    assertThat(table.all()).isEqualTo("a float64: 1.0 2.0 3.5 4.0 / b int64: null null 7 8");
    assertThat(table.warnings()).isEmpty();
  }

  @Test
  void whatIsLeftOutIsReported() throws IOException {
    write("README.md", "# Notes\n");
    write("year=2024/part", "a\n1\n");
    assertThat(Texts.read(null, folder).warnings())
        .hasSize(2)
        .anyMatch(said -> said.contains("README.md is taken for notes"))
        .anyMatch(said -> said.contains("year=2024 is a partition"));
  }

  @Test
  void sparseFormatsHavePartsToo() throws IOException {
    write("b", "2 2:2");
    write("a", "1");
    assertThat(Cells.read(folder)).isEqualTo(SlowParsers.libsvm("1\n2 2:2"));
  }

  @Test
  void partsNeedTheSameColumns() throws IOException {
    write("1", "a,b\n1,2\n");
    write("2", "b,a\n1,2\n");
    assertThatThrownBy(() -> TableFiles.open(folder))
        .hasMessageContainingAll("2 has column 'b' where", "1 has column 'a'");
  }

  @Test
  void aFolderWithoutDataIsRefused() throws IOException {
    write("_SUCCESS", "");
    assertThatThrownBy(() -> TableFiles.open(folder)).hasMessageContaining("without data files");
  }

  @Test
  void aDeltaTableIsRefused() throws IOException {
    write("_delta_log/0.json", "{}");
    assertThatThrownBy(() -> TableFiles.open(folder)).hasMessageContaining("deleted rows");
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    TextSamples.write(folder.resolve(name), text);
  }
}
