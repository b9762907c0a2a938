package io.ghist.support;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Maps temporary files. Each loses its name as it is opened, so that it goes with its arena or its
 * process, however that ends.
 */
@Internal
public final class Spool {
  private static final String VERB = "keep a temporary file in";

  private Spool() {}

  /** Returns the rest of a stream. What the stream throws is for the caller to word. */
  public static MemorySegment copy(InputStream in, Path folder, Arena arena) throws IOException {
    try (FileChannel file = open(create(folder), folder)) {
      byte[] block = new byte[1 << 20];
      for (int size; (size = in.readNBytes(block, 0, block.length)) > 0; ) {
        try {
          Channels.newOutputStream(file).write(block, 0, size);
        } catch (IOException e) {
          throw GHistException.cannot(VERB, folder, e);
        }
      }
      return file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), arena);
    }
  }

  /**
   * Returns writable zeros. Their room on the disk is claimed first, since a store to a page that
   * the disk cannot take would end the process.
   */
  static MemorySegment zeros(long bytes, Path folder, Arena arena) {
    Path path = create(folder);
    try (LibC.Descriptor descriptor = LibC.open(path);
        FileChannel file = open(path, folder)) {
      // A claim that is too large would fill the disk before it fails.
      if (folder.toFile().getUsableSpace() < bytes || !descriptor.claim(bytes)) {
        throw new GHistException(
            "cannot %s %s: there is no room for %s more; name another folder with --temp, or allow more --memory"
                .formatted(VERB, folder, Sizes.bytes(bytes)));
      }
      return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
    } catch (IOException e) {
      throw GHistException.cannot(VERB, folder, e);
    }
  }

  private static Path create(Path folder) {
    try {
      return Files.createTempFile(folder, ".ghist-", ".spool");
    } catch (IOException e) {
      throw GHistException.cannot(VERB, folder, e);
    }
  }

  private static FileChannel open(Path path, Path folder) {
    try {
      return FileChannel.open(
          path,
          StandardOpenOption.READ,
          StandardOpenOption.WRITE,
          StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw GHistException.cannot(VERB, folder, e);
    }
  }
}
