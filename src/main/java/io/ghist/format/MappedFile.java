package io.ghist.format;

import io.ghist.support.GHistException;
import io.ghist.support.Memory;
import io.ghist.support.Spool;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Maps a file for reading. A pipe goes through a temporary file first. */
final class MappedFile {
  private MappedFile() {}

  static MemorySegment map(Path path, Memory memory, Arena arena) {
    try {
      BasicFileAttributes kind = Files.readAttributes(path, BasicFileAttributes.class);
      if (kind.isDirectory()) {
        throw new GHistException(path + " is a folder, not a file");
      }
      MemorySegment bytes;
      if (kind.isRegularFile()) {
        try (FileChannel file = FileChannel.open(path)) {
          bytes = file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), arena);
        }
      } else {
        try (InputStream in = Channels.newInputStream(Pipes.open(path))) {
          bytes = Spool.copy(in, memory.folder(), arena);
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
}
