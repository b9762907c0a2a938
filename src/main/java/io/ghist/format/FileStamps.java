package io.ghist.format;

import io.ghist.support.GHistException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What a table's files were like as they were opened. A mapping shows every later write. */
final class FileStamps {
  private record Stamp(Path path, BasicFileAttributes before) {}

  private final List<Stamp> stamps = new ArrayList<>();

  /** Notes a file that is about to be mapped. A pipe is copied, so it cannot change. */
  void add(Path path) {
    try {
      BasicFileAttributes before = Files.readAttributes(path, BasicFileAttributes.class);
      if (before.isRegularFile()) {
        stamps.add(new Stamp(path, before));
      }
    } catch (IOException e) {
      throw GHistException.cannot("read", path, e);
    }
  }

  void checkUnchanged() {
    try {
      checkEach();
    } catch (InternalError fault) {
      // The JVM reports a touch of a truncated mapping late, at the latest on a native call.
      checkEach();
      throw fault;
    }
  }

  private void checkEach() {
    for (Stamp stamp : stamps) {
      if (hasChanged(stamp)) {
        throw new GHistException(
            stamp.path + " changed while it was being read; run again when nothing writes to it");
      }
    }
  }

  /** A file that is deleted, or replaced by a rename, stays whole for as long as it is mapped. */
  private static boolean hasChanged(Stamp stamp) {
    BasicFileAttributes now;
    try {
      now = Files.readAttributes(stamp.path, BasicFileAttributes.class);
    } catch (IOException _) {
      return false;
    }
    return Objects.equals(now.fileKey(), stamp.before.fileKey())
        && (now.size() != stamp.before.size()
            || !now.lastModifiedTime().equals(stamp.before.lastModifiedTime()));
  }
}
