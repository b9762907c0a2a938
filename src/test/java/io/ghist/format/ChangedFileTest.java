package io.ghist.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.Device;
import io.ghist.GHist;
import io.ghist.index.HistogramCuts;
import io.ghist.support.GHistException;
import io.ghist.support.Memory;
import io.ghist.testing.ArrowData;
import io.ghist.testing.Samples;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows does not let a mapped file be cut or replaced. */
@DisabledOnOs(OS.WINDOWS)
class ChangedFileTest {
  private static final GHist GHIST = GHist.builder().device(Device.CPU).build();

  @TempDir Path folder;

  @Test
  void aWriteInPlaceFailsTheBuildAndNamesThePart() throws IOException {
    Path first = ArrowData.write(Samples.x(1, 2), folder.resolve("a.arrow"));
    Path second = ArrowData.write(Samples.x(3, 4), folder.resolve("b.arrow"));
    Files.setLastModifiedTime(second, FileTime.fromMillis(0));
    try (OpenTable open = GHIST.open(List.of(first, second))) {
      open.table().checkUnchanged();
      Files.write(second, Files.readAllBytes(first), StandardOpenOption.WRITE);
      assertThatThrownBy(() -> GHIST.index(open.table())).hasMessageStartingWith(changed(second));
    }
  }

  @Test
  void aRenameOverTheFileOrItsDeletionIsHarmless() throws IOException {
    Path file = ArrowData.write(Samples.x(1, 2), folder.resolve("a.arrow"));
    HistogramCuts expected = GHIST.cuts(file);
    try (OpenTable open = GHIST.open(List.of(file))) {
      Path other = ArrowData.write(Samples.x(5, 6, 7), folder.resolve("b.arrow"));
      Files.move(other, file, StandardCopyOption.ATOMIC_MOVE);
      assertThat(GHIST.cuts(open.table())).isEqualTo(expected);
      Files.delete(file);
      assertThat(GHIST.cuts(open.table())).isEqualTo(expected);
    }
  }

  /** A warning of the second folder comes when the first file is mapped, but not yet read. */
  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.csv.gz", "a.svm", "long-snappy.parquet", "long-zstd.feather"})
  void aCutUnderAReaderIsNamed(String name) throws IOException {
    Path file = LongInputs.write(name, folder);
    Path more = Files.createDirectory(folder.resolve("more"));
    Files.copy(file, more.resolve(name));
    Files.writeString(more.resolve("README"), "left out");
    ReadOptions options =
        new ReadOptions(
            Set.of(), Set.of(), null, Set.of(), Map.of(), 2, _ -> cut(file), Memory.MACHINE);
    assertThatThrownBy(() -> TableFiles.open(List.of(file, more), options))
        .isInstanceOf(GHistException.class)
        .hasMessageStartingWith(changed(file));
  }

  private static void cut(Path file) {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.truncate(channel.size() / 2);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String changed(Path file) {
    return file + " changed while it was being read";
  }
}
