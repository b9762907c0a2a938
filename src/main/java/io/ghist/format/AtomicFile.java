package io.ghist.format;

import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Writes a file under a temporary name and renames it, so that it is the old one or a whole new
 * one.
 */
@Internal
public final class AtomicFile {
  /** Writes a file's bytes, and leaves the channel open. */
  public interface Content {
    void writeTo(WritableByteChannel out) throws IOException;
  }

  private AtomicFile() {}

  public static void write(Path path, Content content) {
    try {
      if (Outputs.isPipe(path)) {
        // Renaming would destroy a pipe or a device.
        try (FileChannel out = FileChannel.open(path, StandardOpenOption.WRITE)) {
          content.writeTo(out);
        }
      } else {
        writeAndRename(Files.exists(path) ? path.toRealPath() : path, content);
      }
    } catch (IOException e) {
      throw GHistException.cannot("write", path, e);
    }
  }

  private static void writeAndRename(Path path, Content content) throws IOException {
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path temporary = path.resolveSibling(".ghist-" + unique + ".tmp");
    FileChannel out =
        FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    try {
      try (out) {
        boolean replacing = Files.exists(path);
        if (replacing && Files.getFileAttributeView(path, PosixFileAttributeView.class) != null) {
          Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(path));
        }
        content.writeTo(out);
        if (replacing) {
          // Otherwise a power cut could take the old file and leave no new one.
          out.force(false);
        }
      }
      Files.move(temporary, path, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }
}
