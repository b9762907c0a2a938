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
      MemorySegment bytes;
      if (kind.isRegularFile()) {
        try (FileChannel file = FileChannel.open(path)) {
          bytes = map(file, arena);
        }
      } else {
        try (InputStream in = Files.newInputStream(path)) {
          bytes = spool(in, arena);
        }
      }
      if (bytes.byteSize() == 0) {
        throw new GHistException(path + " is empty");
      }
      return bytes;
    } catch (IOException e) {
      throw GHistException.cannot("read", path, e);
    }
  }

  /** Maps the rest of a stream. */
  static MemorySegment spool(InputStream in, Arena arena) throws IOException {
    try (FileChannel copy =
        FileChannel.open(
            Files.createTempFile("ghist", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      in.transferTo(Channels.newOutputStream(copy));
      return map(copy, arena);
    }
  }

  private static MemorySegment map(FileChannel file, Arena arena) throws IOException {
    return file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), arena);
  }
}
