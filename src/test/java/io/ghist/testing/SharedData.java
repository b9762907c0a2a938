package io.ghist.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Test data that is not the project's to ship, in the folder that {@code -Dghist.data} names. */
public final class SharedData {
  private SharedData() {}

  /** Returns the files below a subfolder, or skips the test if no folder is named. */
  public static List<Path> files(String subfolder) throws IOException {
    String root = System.getProperty("ghist.data", "");
    assumeTrue(!root.isEmpty(), "needs -Dghist.data=FOLDER, with " + subfolder + " in it");
    try (Stream<Path> all = Files.walk(Path.of(root, subfolder))) {
      List<Path> files = all.filter(Files::isRegularFile).sorted().toList();
      assertThat(files).isNotEmpty();
      return files;
    }
  }
}
