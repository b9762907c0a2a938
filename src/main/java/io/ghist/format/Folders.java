package io.ghist.format;

import io.ghist.support.GHistException;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Lists the parts of a table that lie in a folder and below it. */
final class Folders {
  /** Hidden files, and what Spark, Hadoop and desktops leave beside data. */
  private static final Pattern NO_DATA =
      Pattern.compile(
          "\\..*|.*\\.crc|~\\$.*|Thumbs\\.db|desktop\\.ini|__MACOSX|_SUCCESS|_temporary"
              + "|_(common_|spark_)?metadata|_(started|committed)_.*|.*_\\$folder\\$");

  private static final Pattern NOTES = Pattern.compile("(?i)(README|LICEN[CS]E)(\\.txt)?|.*\\.md");
  private static final Pattern DIGITS = Pattern.compile("0*(\\d+)");

  private Folders() {}

  /** Returns the data files in the order of their names, with part-2 before part-10. */
  static List<Path> parts(Path folder, Consumer<String> warnings) {
    List<Path> parts = new ArrayList<>();
    try {
      Files.walkFileTree(
          folder,
          Set.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
              return inner.equals(folder) || enter(inner, warnings)
                  ? FileVisitResult.CONTINUE
                  : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              boolean empty = attributes.isRegularFile() && attributes.size() == 0;
              if (matches(NOTES, file)) {
                warnings.accept(file + " is taken for notes, not for a part of the table");
              } else if (!empty && !matches(NO_DATA, file)) {
                parts.add(file);
              }
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      throw GHistException.cannot("read", folder, e);
    }
    if (parts.isEmpty()) {
      throw new GHistException(folder + " is a folder without data files");
    }
    parts.sort(Comparator.comparing(Folders::sortKey).thenComparing(Comparator.naturalOrder()));
    return parts;
  }

  private static boolean enter(Path inner, Consumer<String> warnings) {
    String name = inner.getFileName().toString();
    if (name.equals("_delta_log") || name.equals(".hoodie")) {
      throw new GHistException(
          inner + " is the log of a table whose folder also holds deleted rows; export the table");
    }
    if (matches(NO_DATA, inner)) {
      return false;
    }
    if (name.indexOf('=') > 0) {
      warnings.accept(inner + " is a partition; its rows are read, but its name is no column");
    }
    return true;
  }

  private static boolean matches(Pattern pattern, Path path) {
    return pattern.matcher(path.getFileName().toString()).matches();
  }

  /** Puts its length before each number, so that text order is the order of numbers. */
  private static String sortKey(Path path) {
    return DIGITS
        .matcher(path.toString())
        .replaceAll(number -> "0" + (char) (0x100 + number.group(1).length()) + number.group(1));
  }
}
