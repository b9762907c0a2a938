package io.ghist.format;

import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.index.BinnedIndex;
import io.ghist.index.Carried;
import io.ghist.index.Concatenation;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.support.GHistException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens a folder with one file per run of rows, as Spark writes them, as one index. */
final class IndexParts {
  private static final Pattern NAME = Pattern.compile("part-(\\d{5,9})-of-(\\d{5,9})\\.ghist");

  private IndexParts() {}

  static boolean areIn(Path folder) {
    return !names(folder).isEmpty();
  }

  /** Returns the files in the order of their rows, if all are there and no other part is. */
  static List<Path> list(Path folder) {
    List<MatchResult> found = names(folder);
    if (found.isEmpty()) {
      throw new GHistException(
          folder + " is a folder without the parts of an index, such as part-00000-of-00001.ghist");
    }
    int count = Integer.parseInt(found.getFirst().group(2));
    for (MatchResult name : found) {
      if (Integer.parseInt(name.group(2)) != count || Integer.parseInt(name.group(1)) >= count) {
        throw mismatch(
            folder.resolve(name.group()),
            folder.resolve(found.getFirst().group()),
            "number of parts");
      }
    }
    for (int part = 0; part < Math.max(count, found.size()); part++) {
      if (part == found.size() || Integer.parseInt(found.get(part).group(1)) != part) {
        throw new GHistException(
            "%s lacks part-%05d-of-%05d.ghist; copy or build it again"
                .formatted(folder, part, count));
      }
    }
    return found.stream().map(name -> folder.resolve(name.group())).toList();
  }

  /** Returns the rows of the parts one after the other. It takes over the arena that they share. */
  static GHistIndexMatrix join(
      List<Path> paths, Function<Path, GHistIndexMatrix> reader, Arena arena) {
    Concatenation all = new Concatenation();
    GHistIndexMatrix first = reader.apply(paths.getFirst());
    all.add(first);
    for (Path path : paths.subList(1, paths.size())) {
      GHistIndexMatrix part = reader.apply(path);
      checkAlike(part.contents(), path, first.contents(), paths.getFirst());
      all.add(part);
    }
    return all.index(first.cuts(), arena);
  }

  private static List<MatchResult> names(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> NAME.matcher(String.valueOf(file.getFileName())))
          .filter(Matcher::matches)
          .map(Matcher::toMatchResult)
          .sorted(Comparator.comparingInt(name -> Integer.parseInt(name.group(1))))
          .toList();
    } catch (IOException e) {
      throw GHistException.cannot("read", folder, e);
    }
  }

  private static void checkAlike(
      BinnedIndex.Contents part, Path path, BinnedIndex.Contents first, Path firstPath) {
    if (!part.cuts().equals(first.cuts())) {
      throw mismatch(path, firstPath, "cuts");
    }
    if (part.storage().bits() != first.storage().bits()
        || part.storage().layout() != first.storage().layout()
        || IntStream.range(0, part.features())
            .anyMatch(f -> part.unstoredBin(f) != first.unstoredBin(f))) {
      throw mismatch(path, firstPath, "layout and width");
    }
    for (Carried role : Carried.values()) {
      if (!heading(part.carried().get(role)).equals(heading(first.carried().get(role)))) {
        throw mismatch(path, firstPath, role + " column");
      }
    }
  }

  /** Each part has the texts of its own rows. */
  private static List<Object> heading(@Nullable HostColumn column) {
    return column == null
        ? List.of()
        : List.of(
            column.name(),
            column.type(),
            column.meaning() instanceof Categories texts ? texts.ordered() : column.meaning());
  }

  private static GHistException mismatch(Path part, Path first, String what) {
    return new GHistException(
        "%s and %s do not have the same %s, so they are not parts of one index; build it again in an empty folder"
            .formatted(part, first, what));
  }
}
