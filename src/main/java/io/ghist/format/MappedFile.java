package io.ghist.format;

import io.ghist.support.GHistException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;

/** Maps a file for reading. A pipe goes through a temporary file first. */
final class MappedFile {
  private MappedFile() {}

  static MemorySegment map(Path path, Arena arena) {
    try {
      BasicFileAttributes kind = Files.readAttributes(path, BasicFileAttributes.class);
      if (kind.isDirectory()) {
        throw new GHistException(path + " is a folder, not a file");
      }
      try (FileChannel file = kind.isRegularFile() ? FileChannel.open(path) : spool(path)) {
        if (file.size() == 0) {
          throw new GHistException(path + " is empty");
        }
        return file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), arena);
      }
    } catch (IOException e) {
      throw GHistException.cannot("read", path, e);
    }
  }

  private static FileChannel spool(Path pipe) throws IOException {
    FileChannel copy =
        FileChannel.open(
            Files.createTempFile("ghist", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    try (InputStream in = Files.newInputStream(pipe)) {
      in.transferTo(Channels.newOutputStream(copy));
      return copy;
    } catch (IOException e) {
      copy.close();
      throw e;
    }
  }
}
