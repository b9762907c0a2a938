package io.ghist.format;

import io.ghist.support.GHistException;
import io.ghist.support.Internal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Refuses a bad output path before any work is spent. */
@Internal
public final class Outputs {
  private Outputs() {}

  /** Returns whether an output is a pipe or a device, which is written to rather than replaced. */
  public static boolean isPipe(Path output) {
    return Files.exists(output) && !Files.isRegularFile(output);
  }

  public static void check(Path output, List<Path> inputs) {
    if (Files.isDirectory(output)) {
      throw new GHistException("the output " + output + " is a folder; name a file with -o");
    }
    Path folder = output.getParent();
    if (folder != null && !Files.isDirectory(folder)) {
      throw new GHistException("cannot write " + output + ": there is no folder " + folder);
    }
    try {
      Path home = (folder != null ? folder : Path.of("")).toRealPath();
      // A link is followed, and the file that it names is replaced within its own folder.
      Path written = Files.isRegularFile(output) ? output.toRealPath().getParent() : home;
      if (!isPipe(output) && written != null && !Files.isWritable(written)) {
        throw new GHistException("cannot write " + output + ": its folder is read-only");
      }
      for (Path input : inputs) {
        if (Files.isDirectory(input) && home.startsWith(input.toRealPath())) {
          throw new GHistException(
              "the output "
                  + output
                  + " would become a part of the input folder "
                  + input
                  + "; name a file outside it with -o");
        }
        if (Files.exists(output) && Files.exists(input) && Files.isSameFile(output, input)) {
          throw new GHistException(
              "the output " + output + " is also an input; name another file with -o");
        }
      }
    } catch (IOException e) {
      throw GHistException.cannot("write", output, e);
    }
  }
}
